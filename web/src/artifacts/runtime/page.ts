// `page`, the global that a page's scripts use.
import { watch } from 'vue'
import type { Values } from './boot'
import { listen, request } from './host'
import { get, set, values } from './state'

interface ToolResult {
  content?: { text?: string }[]
  structuredContent?: unknown
  isError?: boolean
}

const events = new EventTarget()
listen<{ name: string; data: unknown }>('planchat/event', ({ name, data }) =>
  events.dispatchEvent(new CustomEvent(name, { detail: data })),
)

const asContent = (text: unknown) => [{ type: 'text', text: String(text) }]

/** `sent` says that the page has no handler, so the action went to the assistant. */
export const act = (action: string, data: unknown) =>
  request<{ result?: unknown; sent?: boolean }>('planchat/action', { action, data: data ?? {} })

function parsed(text: string): unknown {
  try {
    return JSON.parse(text)
  } catch {
    return text
  }
}

// A script gets copies, so that changing one and setting it again is seen as a change.
export const page = {
  get state(): Values {
    return structuredClone(values.value)
  },
  get: (path: string): unknown => structuredClone(get(path)),
  set,

  /** Calls `draw` now and after each change, until the returned function is called. */
  watch(draw: (state: Values) => void): () => void {
    // As an event, so that what it throws is reported with its line.
    const listener = new EventTarget()
    listener.addEventListener('change', () => draw(page.state))
    const json = () => JSON.stringify(values.value)
    return watch(json, () => listener.dispatchEvent(new Event('change')), { immediate: true })
  },

  action: async (name: string, data?: unknown) => (await act(name, data)).result,
  on: (name: string, listener: (data: unknown) => void) =>
    events.addEventListener(name, (event) => listener((event as CustomEvent).detail)),

  /** Gives the tool's data, or else its text, and throws if the tool fails. */
  async callTool(service: string, name: string, args: object = {}): Promise<unknown> {
    const result = await request<ToolResult>('tools/call', { name, arguments: args, _meta: { service } })
    const text = result.content?.flatMap((block) => block.text ?? []).join('\n') ?? ''
    if (result.isError) throw new Error(text)
    return result.structuredContent ?? parsed(text)
  },

  send: (text: string) => request('ui/message', { role: 'user', content: asContent(text) }),
  setContext: (text: string) => request('ui/update-model-context', { content: asContent(text) }),
  openLink: (url: string) => request('ui/open-link', { url }),
}
