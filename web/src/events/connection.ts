import { createParser } from 'eventsource-parser'
import type { ServerEvent, StreamEvent } from './types'

const FIRST_RETRY_MS = 250
const SLOWEST_RETRY_MS = 4_000
/** The server pings more often than this, so longer silence means a dead connection. */
const SILENCE_MS = 60_000

/** One user's event stream, which comes back after any failure and resumes where it broke. */
export class Connection {
  private readonly userId: string
  private readonly emit: (event: StreamEvent) => void
  private lastId = ''
  private failures = 0
  private closed = false
  private request?: AbortController
  private wake?: () => void

  constructor(userId: string, emit: (event: StreamEvent) => void) {
    this.userId = userId
    this.emit = emit
    void this.run()
  }

  /** Cuts the wait before the next attempt short. */
  retryNow(): void {
    this.wake?.()
  }

  close(): void {
    this.closed = true
    this.request?.abort()
    this.wake?.()
  }

  private async run(): Promise<void> {
    for (let isFirst = true; !this.closed; isFirst = false) {
      // A refusal, a cut and silence all have the same cure.
      await this.listen(isFirst).catch(() => undefined)
      this.tell({ type: 'disconnected', data: {} })
      await this.backOff()
    }
  }

  private async listen(isFirst: boolean): Promise<void> {
    const request = (this.request = new AbortController())
    const abortLater = () => setTimeout(() => request.abort(), SILENCE_MS)
    let watchdog = abortLater()
    try {
      if (!isFirst && (await this.userChanged(request.signal))) {
        this.tell({ type: 'account.changed', data: {} })
        return
      }
      const query = this.lastId && `?last_event_id=${encodeURIComponent(this.lastId)}`
      const response = await fetch(`/api/v1/chat/events${query}`, { signal: request.signal, cache: 'no-store' })
      if (!response.ok || !response.body) return
      const parser = this.parser(!isFirst && !this.lastId)
      const reader = response.body.pipeThrough(new TextDecoderStream()).getReader()
      for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
        clearTimeout(watchdog)
        watchdog = abortLater()
        parser.feed(chunk.value)
      }
    } finally {
      clearTimeout(watchdog)
      request.abort()
    }
  }

  private parser(cannotResume: boolean) {
    return createParser({
      onEvent: ({ id, event, data }) => {
        if (id) this.lastId = id
        this.tell({ type: event, data: JSON.parse(data) as unknown } as ServerEvent)
        if (event !== 'ready') return
        this.failures = 0
        if (cannotResume) this.tell({ type: 'resync', data: {} })
      },
    })
  }

  /** Tabs share the cookie, so by now it may be gone or someone else's. */
  private async userChanged(signal: AbortSignal): Promise<boolean> {
    const response = await fetch('/api/v1/me', { signal })
    if (response.status === 401) return true
    if (!response.ok) throw new Error(`check the session: status ${String(response.status)}`)
    return ((await response.json()) as { id: string }).id !== this.userId
  }

  private backOff(): Promise<void> {
    const longest = Math.min(FIRST_RETRY_MS * 2 ** this.failures++, SLOWEST_RETRY_MS)
    return new Promise((resolve) => {
      this.wake = resolve
      // The jitter keeps browsers from all returning at once after a restart.
      setTimeout(resolve, longest * (0.5 + Math.random() / 2))
    })
  }

  private tell(event: StreamEvent): void {
    if (!this.closed) this.emit(event)
  }
}
