import { computed, reactive, watch } from 'vue'
import { useSession } from '@/account/session'
import { useModels } from '@/chat/models'
import { language } from '@/i18n'
import { DETECT } from './languages'

/** The two languages and the model, which this browser remembers. */
export function useJob() {
  const models = useModels()
  const storageKey = `planchat.translation.${useSession().user?.id}`
  const stored = JSON.parse(localStorage.getItem(storageKey) ?? '{}') as object
  const picked = reactive({ source: DETECT, target: language.value as string, model: '', ...stored })
  watch(picked, () => localStorage.setItem(storageKey, JSON.stringify(picked)))
  // Without the list, the server still answers with its default model.
  models.reload().catch(() => undefined)

  return {
    picked,
    job: computed(() => ({ source: picked.source, target: picked.target, model: models.firstAvailable(picked.model) })),
  }
}

export type Job = ReturnType<typeof useJob>['job']['value']
