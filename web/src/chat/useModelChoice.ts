import { computed, onScopeDispose, ref, watch } from 'vue'
import { onEvent } from '@/events'
import { useModels } from './models'
import type { Thread } from './thread'

/**
 * The model for the next message: the one picked here, else the branch's last, else an inherited one, else the one picked last anywhere.
 * There is none while `inherited` is not known.
 */
export function useModelChoice(thread: () => Thread, inherited: () => string[] | undefined, userId: string) {
  const models = useModels()
  const storageKey = `planchat.model.${userId}`
  const picked = ref<string>()
  const pickedLast = ref(localStorage.getItem(storageKey))

  // Without the list, the server still answers with its default model.
  const reload = () => void models.reload().catch(() => undefined)
  reload()
  onScopeDispose(onEvent('ready', () => models.loaded || reload()))
  watch(thread, () => (picked.value = undefined))

  return computed({
    get() {
      // The model of an assistant that was called on was for that turn alone.
      const own = thread().messages.value.findLast((message) => message.model && !message.assistant_id)?.model
      const others = inherited()
      return own || others ? models.firstAvailable(picked.value, own, ...(others ?? []), pickedLast.value) : undefined
    },
    set(model) {
      if (!model) return
      picked.value = pickedLast.value = model
      localStorage.setItem(storageKey, model)
    },
  })
}
