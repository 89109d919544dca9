import { shallowRef } from 'vue'
import type { ProviderModel } from '@/api/types'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import { entriesOf } from './entries'
import { useProviders } from './store'

/** One provider's models. Switching and removing show at once, and are taken back if the server refuses. */
export function useEntries(providerId: string) {
  const providers = useProviders()
  const requests = entriesOf(providerId)
  const entries = shallowRef<ProviderModel[]>()
  const load = useAction(async () => (entries.value = await requests.list()))

  // Changes go out in order, so that the last press of a switch is the one that counts.
  let sending: Promise<unknown> = Promise.resolve()

  async function send(request: () => Promise<unknown>, undo: () => void) {
    sending = sending.then(request).catch((error: unknown) => {
      undo()
      toastError(error)
    })
    await sending
    await providers.refresh()
  }

  function show(changed: ProviderModel[]) {
    const byId = new Map(changed.map((entry) => [entry.id, entry]))
    entries.value = entries.value?.map((entry) => byId.get(entry.id) ?? entry)
  }

  function enable(chosen: ProviderModel[], enabled: boolean) {
    show(chosen.map((entry) => ({ ...entry, enabled })))
    return send(
      () => requests.enable(chosen, enabled),
      () => show(chosen),
    )
  }

  function remove(gone: ProviderModel) {
    const before = entries.value
    entries.value = before?.filter(({ id }) => id !== gone.id)
    return send(
      () => requests.remove(gone),
      () => (entries.value = before),
    )
  }

  return { entries, load, enable, remove }
}
