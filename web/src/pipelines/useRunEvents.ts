import { onScopeDispose } from 'vue'
import { onEvent } from '@/events'

/** Calls `changed` whenever a run's status may have changed: with its id, or with none where any run's may have. */
export function useRunEvents(changed: (runId?: string) => void): void {
  const subscriptions = [
    onEvent('run.changed', ({ id }) => changed(id)),
    onEvent('approval.opened', ({ approval }) => approval.run_id && changed(approval.run_id)),
    onEvent('question.opened', ({ question }) => question.run_id && changed(question.run_id)),
    onEvent('approval.closed', () => changed()),
    onEvent('question.closed', () => changed()),
    onEvent('resync', () => changed()),
  ]
  onScopeDispose(() => subscriptions.forEach((unsubscribe) => unsubscribe()))
}
