// The host's end of the line to a page. It goes by way of the outer frame, whose end is internal/page/frame.js.
import { errorText } from '@/api/problem'
import { CODES, fieldsOf, PageError, type Fields, type Method } from './protocol'

/** How many requests of one page can be open at once. */
const MAX_OPEN = 64

interface Ends {
  outer: () => Window | null | undefined
  method: (name: string) => Method | undefined
  /** Whether the page's keys and clicks were meant for it. */
  actsCount: () => Promise<boolean>
  /** The outer frame is ready for the page, has loaded it, or has removed it for trying to leave. */
  onStage: (stage: 'ready' | 'loaded' | 'left') => void
}

export type Channel = ReturnType<typeof openChannel>

/** Listens until `signal` aborts. From then on, the answer to each question is no. */
export function openChannel({ outer, method, actsCount, onStage }: Ends, signal: AbortSignal) {
  const asked = new Map<unknown, (yes: boolean) => void>()
  let questions = 0
  let open = 0

  // A frame with no origin can't be addressed by one. JSON strips what can't be cloned, such as Vue's proxies.
  const tell = (note: Fields) => signal.aborted || outer()?.postMessage(JSON.parse(JSON.stringify(note)), '*')
  const send = (message: Fields) => tell({ type: 'message', message: { jsonrpc: '2.0', ...message } })
  const ask = (type: 'active' | 'spend') =>
    new Promise<boolean>((resolve) => {
      if (signal.aborted) return resolve(false)
      asked.set(++questions, resolve)
      tell({ type, id: questions })
    })
  signal.addEventListener('abort', () => asked.forEach((resolve) => resolve(false)))

  async function answer({ id, method: name, params }: Fields, acted: boolean) {
    if (typeof name !== 'string') return
    const reply = (message: Fields) => (typeof id === 'string' || typeof id === 'number') && send({ id, ...message })
    open++
    try {
      const handle = method(name)
      if (!handle) throw new PageError(`There is no method ${name}.`, CODES.unknownMethod)
      if (open > MAX_OPEN && id !== undefined) throw new PageError(`At most ${MAX_OPEN} requests can be open at once.`)
      reply({ result: (await handle(params, acted && (await actsCount()))) ?? {} })
    } catch (error) {
      const { code, message } = error instanceof PageError ? error : { code: CODES.refused, message: errorText(error) }
      reply({ error: { code, message } })
    } finally {
      open--
    }
  }

  function receive({ source, data }: MessageEvent<unknown>) {
    if (!source || source !== outer()) return
    const { type, message, acted, id, yes } = fieldsOf(data)
    if (type === 'message') void answer(fieldsOf(message), acted === true)
    if (type === 'answer') {
      asked.get(id)?.(yes === true)
      asked.delete(id)
    }
    if (type === 'ready' || type === 'loaded' || type === 'left') onStage(type)
  }
  window.addEventListener('message', receive, { signal })

  return {
    tell,
    notify: (name: string, params: unknown) => void send({ method: name, params }),
    /** Uses up the user's last act on the page, and says whether there was one. */
    spendAct: async () => (await ask('spend')) && actsCount(),
    isActive: () => ask('active'),
  }
}
