import { computed, onScopeDispose, ref, watch } from 'vue'
import { onEvent } from '@/events'
import { useModels } from './models'
import type { Thread } from './thread'

/** The model for the next message: the one picked here, else the branch's last, else the one picked last anywhere. */
export function useModelChoice(thread: () => Thread, userId: string) {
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
    get: () => models.firstAvailable(picked.value, thread().messages.value.at(-1)?.model, pickedLast.value),
    set(model) {
      if (!model) return
      picked.value = pickedLast.value = model
      localStorage.setItem(storageKey, model)
    },
  })
}
