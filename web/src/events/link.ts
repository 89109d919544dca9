import { Hub } from './hub'
import type { StreamEvent, TabRequest } from './types'

/** A tab's line to the stream. */
export interface Link {
  retry(): void
  close(): void
}

/**
 * Joins the stream that all tabs share, since a browser gives a host only six HTTP/1.1 connections.
 * Where shared workers are missing or fail to load, the tab keeps a stream of its own.
 */
export function openLink(userId: string, receive: (event: StreamEvent) => void): Link {
  let isOpen = true
  const tab = (event: StreamEvent) => {
    if (isOpen) receive(event)
  }
  const ownHub = new Hub()
  const askOwnHub = (request: TabRequest) => ownHub.handle(tab, request)
  let ask = askOwnHub

  if (typeof SharedWorker !== 'undefined') {
    const worker = new SharedWorker(
      new URL('./hub.worker.ts', import.meta.url),
      /* @vite-ignore */ { type: 'module', name: userId },
    )
    worker.port.onmessage = ({ data }: MessageEvent<StreamEvent>) => tab(data)
    ask = (request) => worker.port.postMessage(request)
    worker.onerror = () => {
      ask = askOwnHub
      if (isOpen) ask({ type: 'join', userId })
    }
  }
  ask({ type: 'join', userId })

  return {
    retry: () => ask({ type: 'retry' }),
    close() {
      isOpen = false
      ask({ type: 'leave' })
    },
  }
}
