import { readonly, ref } from 'vue'
import { openLink, type Link } from './link'
import { followLiveReplies, forgetLiveReplies } from './live'
import type { EventMap, StreamEvent } from './types'

export type { EventMap } from './types'

const listeners = new Set<(event: StreamEvent) => void>()
const isConnected = ref(false)
let current: { userId: string; link: Link } | undefined

/** Whether events are arriving. */
export const connected = readonly(isConnected)

/** Calls `handler` for each event of a type, until the returned function is called. */
export function onEvent<T extends keyof EventMap>(type: T, handler: (data: EventMap[T]) => void): () => void {
  const listener = (event: StreamEvent) => {
    if (event.type === type) handler(event.data as EventMap[T])
  }
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/**
 * Starts delivering a user's events. Joining ends with a `resync`, because anything fetched
 * before that moment may have changed unannounced.
 */
export function startEvents(userId: string): void {
  if (current?.userId === userId) return
  stopEvents()
  let hasJoined = false
  const link = openLink(userId, (event) => {
    dispatch(event)
    if (event.type !== 'ready' || hasJoined) return
    hasJoined = true
    dispatch({ type: 'resync', data: {} })
  })
  current = { userId, link }
}

/** Stops at once: no event of this user is delivered afterwards. */
export function stopEvents(): void {
  current?.link.close()
  current = undefined
  isConnected.value = false
  forgetLiveReplies()
}

function dispatch(event: StreamEvent): void {
  if (event.type === 'ready') isConnected.value = true
  if (event.type === 'disconnected') isConnected.value = false
  followLiveReplies(event)
  for (const listener of listeners) listener(event)
}

window.addEventListener('online', () => current?.link.retry())

// A worker is not told that a tab has gone, and a page in the back-forward cache hears nothing.
window.addEventListener('pagehide', () => {
  const userId = current?.userId
  stopEvents()
  if (userId) window.addEventListener('pageshow', () => startEvents(userId), { once: true })
})
