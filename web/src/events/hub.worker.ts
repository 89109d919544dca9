// The shared worker. It is named after its user, so two users never meet in one.
import { Hub } from './hub'
import type { StreamEvent, TabRequest } from './types'

const hub = new Hub()

self.addEventListener('connect', (event) => {
  for (const port of (event as MessageEvent).ports) {
    const tab = (streamEvent: StreamEvent) => port.postMessage(streamEvent)
    port.onmessage = ({ data }: MessageEvent<TabRequest>) => hub.handle(tab, data)
  }
})
