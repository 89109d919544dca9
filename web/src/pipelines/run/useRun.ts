import { computed, onScopeDispose } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import { onEvent } from '@/events'
import { useLoaded } from '@/api/useLoaded'
import { useRunEvents } from '../useRunEvents'

/** How often the cost is read again while a step is at work. */
const COST_MS = 2000

/** A run, kept up to date by events. It stays on show while the server is away. */
export function useRun(id: () => string) {
  const loaded = useLoaded(id, (id) => unwrap(api.GET('/runs/{id}', { params: { path: { id } } })))
  const run = computed(() =>
    loaded.error instanceof ApiError && loaded.error.status === 404 ? undefined : loaded.value,
  )

  useRunEvents((runId) => (!runId || runId === id().toLowerCase()) && void loaded.refresh())

  let timer: ReturnType<typeof setTimeout> | undefined
  const subscriptions = [
    onEvent('ready', () => loaded.error && void loaded.refresh()),
    onEvent('message.updated', ({ conversation_id }) => {
      if (!run.value?.steps.some((step) => step.conversation_id === conversation_id)) return
      timer ??= setTimeout(() => {
        timer = undefined
        void loaded.refresh()
      }, COST_MS)
    }),
  ]
  onScopeDispose(() => {
    clearTimeout(timer)
    subscriptions.forEach((unsubscribe) => unsubscribe())
  })
  return { run, loaded }
}
