// What a page can ask for beyond its own frame, and what each of those needs from the user.
import { ApiError } from '@/api/problem'
import { saveFile } from '@/ui/saveFile'
import type { Channel } from './channel'
import { filesIn } from './downloads'
import type { Prompts } from './prompts'
import { CODES, fieldsOf, PageError, textIn, textOfContent, type DisplayMode, type Method } from './protocol'
import type { PageRequests } from './requests'

/** What a page has tried without the user. */
export type Attempt = 'message' | 'link' | 'download'

interface Host {
  channel: Channel
  prompts: Prompts
  server: PageRequests
  version: () => number | undefined
  mode: () => DisplayMode
  onMode: (mode: DisplayMode) => void
  onRefused: (attempt: Attempt) => void
}

export function pageMethods({ channel, prompts, server, version, mode, onMode, onRefused }: Host) {
  function refuse(attempt: Attempt): never {
    onRefused(attempt)
    throw new PageError('A page can do this only right after the user has acted on it.')
  }

  async function speak(text: string, acted: boolean) {
    if (!acted || !(await channel.spendAct())) refuse('message')
    await server.sendMessage(text)
  }

  /** A click could otherwise be made to queue any number of these. */
  async function confirm(subject: Parameters<Prompts['ask']>[0]) {
    return !prompts.open.some(({ kind }) => kind === subject.kind) && (await prompts.ask(subject)) === 'allow'
  }

  return {
    'tools/call': (params, acted) => {
      const { arguments: args, _meta } = fieldsOf(params)
      const named = fieldsOf(_meta).service
      const service = typeof named === 'string' ? named : undefined
      return server.callTool({ service, tool: textIn(params, 'name'), arguments: args }, acted)
    },

    'resources/read': (params) => server.readResource(textIn(params, 'uri')),

    'ui/message': (params, acted) => speak(textIn({ text: textOfContent(fieldsOf(params).content) }, 'text'), acted),

    'ui/update-model-context': (params) => {
      const { content, structuredContent } = fieldsOf(params)
      return server.setContext([textOfContent(content), JSON.stringify(structuredContent)].join('\n').trim())
    },

    'planchat/action': async (params, acted) => {
      const action = textIn(params, 'action')
      const { data } = fieldsOf(params)
      const outcome = await server.act({ version: version(), action, data }).catch((error: unknown) => {
        if (!(error instanceof ApiError && error.code === 'no_handler')) throw error
      })
      if (!outcome) {
        const details = JSON.stringify(data ?? {}, null, 2)
        await speak(details === '{}' ? action : `${action}\n${details}`, acted)
        return { sent: true }
      }
      for (const line of outcome.logs ?? []) console.info('Handler:', line)
      if (outcome.failure) throw new PageError(outcome.failure)
      for (const event of outcome.events ?? []) channel.notify('planchat/event', event)
      return { result: outcome.result }
    },

    // An address can carry data out, so the user sees all of it first.
    'ui/open-link': async (params, acted) => {
      const url = textIn(params, 'url').trim()
      if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
        throw new PageError('Only http and https addresses can be opened.', CODES.badParams)
      if (!acted) refuse('link')
      return { isError: !(await confirm({ kind: 'link', url })) }
    },

    'ui/download-file': async (params, acted) => {
      if (!acted) refuse('download')
      const files = filesIn(params)
      const allowed = await confirm({ kind: 'download', files })
      if (allowed) for (const file of files) saveFile(file.name, file)
      return { isError: !allowed }
    },

    'ui/request-display-mode': (params, acted) => {
      const wanted = fieldsOf(params).mode
      if (wanted !== 'inline' && (wanted !== 'fullscreen' || !acted)) return { mode: mode() }
      onMode(wanted)
      return { mode: wanted }
    },
  } satisfies Record<string, Method>
}
