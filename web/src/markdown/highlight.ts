/** A run of code in one colour, which is a CSS value. */
export interface Span {
  text: string
  color?: string
}

export interface HighlightRequest {
  id: number
  code: string
  language: string
  fromLine: number
}

export interface HighlightResponse {
  id: number
  spans?: Span[]
}

const waiting = new Map<number, (spans?: Span[]) => void>()
let worker: Worker | undefined
let nextId = 0

/** Colours the lines of `code` from `fromLine` on. Gives undefined if it can't, as for an unknown language. */
export function highlight(code: string, language: string, fromLine: number): Promise<Span[] | undefined> {
  return new Promise((resolve) => {
    const id = nextId++
    waiting.set(id, resolve)
    worker ??= startWorker()
    worker.postMessage({ id, code, language, fromLine } satisfies HighlightRequest)
  })
}

function startWorker(): Worker {
  const started = new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' })
  started.onmessage = ({ data }: MessageEvent<HighlightResponse>) => {
    waiting.get(data.id)?.(data.spans)
    waiting.delete(data.id)
  }
  started.onerror = () => {
    started.terminate()
    worker = undefined
    for (const resolve of waiting.values()) resolve()
    waiting.clear()
  }
  return started
}
