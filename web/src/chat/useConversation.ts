import { computed, onScopeDispose, ref, watch } from 'vue'
import { useSession } from '@/account/session'
import { useConversations } from '@/conversations/store'
import type { Thread } from './thread'

const MARK_AGAIN_MS = 2_000

/** The conversation that a thread belongs to. It is marked as read while the user can see it. */
export function useConversation(thread: () => Thread) {
  const conversations = useConversations()
  const shownId = computed(() => (thread().phase.value === 'ready' ? thread().id : undefined))
  const conversation = computed(() => (shownId.value ? conversations.byId.get(shownId.value) : undefined))

  const isVisible = ref(!document.hidden)
  const noteVisibility = () => (isVisible.value = !document.hidden)
  document.addEventListener('visibilitychange', noteVisibility)
  onScopeDispose(() => {
    document.removeEventListener('visibilitychange', noteVisibility)
    isVisible.value = false
  })

  // The messages are readable without the title, so failing to get it is not reported.
  watch(shownId, (id) => id && !conversation.value && conversations.load(id).catch(() => undefined))

  // What an impersonator has read is still new to the user.
  const isOwner = !useSession().user?.impersonation
  const unseenId = computed(() => isOwner && isVisible.value && conversation.value?.unread && conversation.value.id)
  let isMarking = false

  // A failure brings the mark back, so without a pause this would hammer a server that is down.
  async function markSeen(): Promise<void> {
    if (isMarking) return
    isMarking = true
    while (unseenId.value) {
      await conversations.markRead(unseenId.value)
      if (unseenId.value) await new Promise((resolve) => setTimeout(resolve, MARK_AGAIN_MS))
    }
    isMarking = false
  }
  watch(unseenId, markSeen)

  return conversation
}
