import { onScopeDispose, onWatcherCleanup, ref, shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import { Thread } from '@/chat/thread'
import { followLiveReplies } from '@/events/live'
import type { ServerEvent } from '@/events/types'
import { loadMarkdown } from '@/markdown/load'

const RETRY_MS = 3_000
const EVENTS = [
  'ready',
  'resync',
  'message.delta',
  'message.updated',
  'message.finished',
  'conversation.updated',
  'conversation.deleted',
] as const

/**
 * Anyone's conversation, or a worker's transcript, kept up to date for an admin.
 * A tab that is out of sight lets go of its stream, since a browser has only six connections to a server without HTTP/2.
 */
export function useWatchedThread(id: () => string) {
  const thread = shallowRef(open(id()))
  watch(id, (next) => (thread.value = open(next)))
  void loadMarkdown()

  const isVisible = ref(!document.hidden)
  const look = () => (isVisible.value = !document.hidden)
  document.addEventListener('visibilitychange', look)
  onScopeDispose(() => document.removeEventListener('visibilitychange', look))

  watch([thread, isVisible], () => isVisible.value && onWatcherCleanup(follow(thread.value)), { immediate: true })
  return thread
}

function open(id: string): Thread {
  return new Thread(id.toLowerCase(), {}, (cursor, limit) =>
    unwrap(api.GET('/admin/conversations/{id}/messages', { params: { path: { id }, query: { cursor, limit } } })),
  )
}

/** Feeds a thread until the returned function is called, or the server refuses. */
function follow(thread: Thread): () => void {
  let source: EventSource
  let retry: ReturnType<typeof setTimeout> | undefined
  let hasEnded = false

  function connect() {
    source = new EventSource(`/api/v1/admin/conversations/${encodeURIComponent(thread.id)}/events`)
    for (const type of EVENTS) {
      source.addEventListener(type, ({ data }: MessageEvent<string>) =>
        deliver(thread, { type, data: JSON.parse(data) as unknown } as ServerEvent),
      )
    }
    source.onerror = () => void recover()
  }

  // An EventSource does not say why it failed, and a request for the messages does.
  async function recover() {
    source.close()
    await thread.refresh()
    const error = thread.loadError.value
    const isRefused = error instanceof ApiError && error.status >= 400 && error.status < 500
    if (!hasEnded && !isRefused) retry = setTimeout(connect, RETRY_MS)
  }

  connect()
  return () => {
    hasEnded = true
    clearTimeout(retry)
    source.close()
  }
}

function deliver(thread: Thread, event: ServerEvent): void {
  followLiveReplies(event)
  if (event.type === 'ready' || event.type === 'resync') void thread.refresh()
  else if (event.type === 'message.updated' || event.type === 'message.finished') thread.receive(event.data.message)
  else if (event.type === 'conversation.updated') thread.receiveLeaf(event.data.conversation.leaf_id)
  else if (event.type === 'conversation.deleted') thread.receiveDeletion()
}
