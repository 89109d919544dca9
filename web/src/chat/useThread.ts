import { onScopeDispose, shallowRef, watch } from 'vue'
import type { Place } from '@/conversations/place'
import { onEvent } from '@/events'
import { loadMarkdown } from '@/markdown/load'
import { Thread } from './thread'

/** The thread of the conversation with this id, or a new one in `place` without, kept up to date by events. */
export function useThread(conversationId: () => string | undefined, place: () => Place = () => ({})) {
  const thread = shallowRef(open(conversationId(), place()))

  // A new chat gets its address with the first message, and stays the same thread.
  watch([conversationId, () => JSON.stringify(place())], ([id]) => {
    if (id !== thread.value.id) thread.value = open(id, place())
  })

  const about = (event: { conversation_id: string }) =>
    event.conversation_id === thread.value.id ? thread.value : undefined
  const subscriptions = [
    onEvent('message.updated', (event) => about(event)?.receive(event.message)),
    onEvent('message.finished', (event) => about(event)?.receive(event.message)),
    onEvent('conversation.updated', (event) => about(event)?.receiveLeaf(event.conversation.leaf_id)),
    onEvent('conversation.deleted', (event) => about(event)?.receiveDeletion()),
    onEvent('resync', () => void thread.value.refresh()),
    onEvent('ready', () => thread.value.recover()),
  ]
  onScopeDispose(() => subscriptions.forEach((unsubscribe) => unsubscribe()))

  return thread
}

function open(id: string | undefined, place: Place): Thread {
  const thread = new Thread(id?.toLowerCase(), place)
  void thread.refresh()
  // Fetched beside the messages, the parser saves drawing them twice.
  if (id) void loadMarkdown()
  return thread
}
