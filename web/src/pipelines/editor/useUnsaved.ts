import { onScopeDispose } from 'vue'
import { onBeforeRouteLeave } from 'vue-router'
import { confirm } from '@/ui/confirm'
import { t } from '../text'

/** Asks before the user leaves changes behind. */
export function useUnsaved(isChanged: () => boolean): void {
  onBeforeRouteLeave(
    () =>
      !isChanged() ||
      confirm({ title: t('editor.leave'), description: t('editor.leaveHint'), action: t('editor.discard') }),
  )
  const warn = (event: Event) => isChanged() && event.preventDefault()
  window.addEventListener('beforeunload', warn)
  onScopeDispose(() => window.removeEventListener('beforeunload', warn))
}
