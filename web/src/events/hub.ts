import { Connection } from './connection'
import { Overlay } from './overlay'
import type { StreamEvent, TabRequest } from './types'

type Tab = (event: StreamEvent) => void

/** Hands one connection's events to every tab of one user. It is open while a tab listens. */
export class Hub {
  private readonly tabs = new Set<Tab>()
  private readonly overlay = new Overlay()
  private connection?: Connection
  private isReady = false

  handle(tab: Tab, request: TabRequest): void {
    if (request.type === 'join') this.join(tab, request.userId)
    else if (request.type === 'leave') this.leave(tab)
    else this.connection?.retryNow()
  }

  private join(tab: Tab, userId: string): void {
    this.tabs.add(tab)
    this.connection ??= new Connection(userId, (event) => this.broadcast(event))
    this.connection.retryNow()
    if (!this.isReady) return
    tab({ type: 'ready', data: {} })
    for (const data of this.overlay.replay()) tab({ type: 'message.delta', data })
  }

  private leave(tab: Tab): void {
    this.tabs.delete(tab)
    if (this.tabs.size > 0) return
    this.connection?.close()
    this.connection = undefined
    this.isReady = false
  }

  private broadcast(event: StreamEvent): void {
    if (event.type === 'disconnected') this.isReady = false
    if (event.type === 'ready') {
      this.isReady = true
      this.overlay.replies.clear() // The server now repeats all unfinished text.
    }
    this.overlay.apply(event)
    for (const tab of this.tabs) tab(event)
  }
}
