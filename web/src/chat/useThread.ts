import { onScopeDispose, shallowRef, watch } from 'vue'
import { onEvent } from '@/events'
import { Thread } from './thread'

/** The thread of the conversation with this id, or a new one without, kept up to date by events. */
export function useThread(conversationId: () => string | undefined) {
  const thread = shallowRef(open(conversationId()))

  // A new chat gets its address with the first message, and stays the same thread.
  watch(conversationId, (id) => {
    if (id !== thread.value.id) thread.value = open(id)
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

function open(id?: string): Thread {
  const thread = new Thread(id?.toLowerCase())
  void thread.refresh()
  return thread
}
