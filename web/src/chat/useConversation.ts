import { computed, onScopeDispose, ref, watch } from 'vue'
import { useConversations } from '@/conversations/store'
import type { Thread } from './thread'

/** The conversation that a thread belongs to. It is marked as read while the user can see it. */
export function useConversation(thread: () => Thread) {
  const conversations = useConversations()
  const shownId = computed(() => (thread().phase.value === 'ready' ? thread().id : undefined))
  const conversation = computed(() => (shownId.value ? conversations.byId.get(shownId.value) : undefined))

  const isVisible = ref(!document.hidden)
  const noteVisibility = () => (isVisible.value = !document.hidden)
  document.addEventListener('visibilitychange', noteVisibility)
  onScopeDispose(() => document.removeEventListener('visibilitychange', noteVisibility))

  // The messages are readable without the title, so failing to get it is not reported.
  watch(shownId, (id) => id && !conversation.value && conversations.load(id).catch(() => undefined))
  watch(
    () => isVisible.value && conversation.value?.unread && conversation.value.id,
    (id) => id && conversations.markRead(id),
  )

  return conversation
}
