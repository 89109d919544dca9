import { computed, onScopeDispose, shallowRef, watch } from 'vue'
import { useRouter } from 'vue-router'
import { pathOf } from '@/conversations/place'
import { onEvent } from '@/events'
import type { StoredFile } from '@/files/upload'
import { useAttachments } from '@/files/useAttachments'
import { toastError } from '@/ui/toast'
import { Drafts } from './drafts'
import { useModels } from './models'
import type { Thread } from './thread'

const NEW_CHAT = 'new'

/** The composer's draft and the sending of it. A message that is not accepted returns to its draft. */
export function useSending(
  thread: () => Thread,
  deliverDraft: (text: string, files: StoredFile[]) => Promise<void>,
  model: () => string | undefined,
  userId: string,
) {
  const router = useRouter()
  const models = useModels()
  const drafts = new Drafts(userId)
  const error = shallowRef<unknown>()
  const key = computed(() => (thread().phase.value === 'new' ? NEW_CHAT : thread().id))
  const attachments = useAttachments(() => key.value, userId)
  const deliver = (text: string) => attachments.submit((files) => deliverDraft(text, files))
  let isOnScreen = true

  const draft = computed({ get: () => drafts.get(key.value), set: (text) => drafts.set(key.value, text) })

  /** Sends the draft, or else `prompt`, which leaves the draft alone. */
  async function send(prompt?: string): Promise<void> {
    const target = thread()
    const isShown = () => isOnScreen && thread() === target
    const isFirst = target.phase.value === 'new'
    error.value = undefined
    try {
      await (prompt ? target.send(prompt, model()) : drafts.submit(key.value, deliver))
    } catch (failure) {
      if (isShown()) error.value = failure
      else toastError(failure)
      models.reload().catch(() => undefined) // The refusal may be about a model that has gone.
      return
    }
    if (isFirst && isShown()) await router.replace(pathOf({ ...target.place, id: target.id }))
  }

  // Text typed while the first message was on its way moves along into the conversation.
  watch(
    [thread, key],
    ([now, nowKey], [before, beforeKey]) => {
      error.value = undefined
      if (now !== before || beforeKey !== NEW_CHAT) return
      drafts.set(nowKey, drafts.get(NEW_CHAT))
      drafts.set(NEW_CHAT, '')
      attachments.move(NEW_CHAT, nowKey)
    },
    { flush: 'sync' },
  )

  const unsubscribe = onEvent('conversation.deleted', (event) => drafts.set(event.conversation_id, ''))
  onScopeDispose(() => {
    isOnScreen = false
    unsubscribe()
  })

  return { draft, attachments, error, send }
}
