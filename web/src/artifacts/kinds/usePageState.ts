import { onScopeDispose, shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import { onEvent } from '@/events'
import type { State } from '../runtime/boot'
import { batching } from './writer'

const PAUSE_MS = 150

const pause = () => new Promise((resolve) => setTimeout(resolve, PAUSE_MS))

/** A page's key-value store, kept up to date whoever changes it. */
export function usePageState(id: string) {
  const params = { path: { id } }
  const state = shallowRef<State>()
  const error = shallowRef<unknown>()

  function receive(newer: State): State {
    if (newer.revision > (state.value?.revision ?? -1)) state.value = newer
    error.value = undefined
    return newer
  }

  const read = batching(() => unwrap(api.GET('/artifacts/{id}/state', { params })).then(receive), pause)
  const load = () => void read({}).catch((failure: unknown) => (error.value = failure))
  const set = batching(
    (set) => unwrap(api.PATCH('/artifacts/{id}/state', { params, body: { set } })).then(receive),
    pause,
  )

  const subscriptions = [
    onEvent('artifact.state_changed', (event) => event.artifact_id === id && load()),
    onEvent('resync', load),
  ]
  onScopeDispose(() => subscriptions.forEach((unsubscribe) => unsubscribe()))
  load()

  return { state, error, load, set }
}
