import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Preset, Provider, ProviderSettings } from '@/api/types'
import { useSession } from '@/account/session'
import { useModels } from '@/chat/models'
import { useInstance } from '@/shell/instance'
import { toastError } from '@/ui/toast'

/** The providers that the user manages, and the presets for new ones. */
export const useProviders = defineStore('providers', () => {
  const session = useSession()
  const instance = useInstance()
  const models = useModels()

  const items = shallowRef<Provider[]>([])
  const presets = shallowRef<Preset[]>([])
  const loaded = ref(false)

  const mayShare = computed(() => !!session.user?.admin)
  const mayOwn = computed(() => !!instance.info?.personal_providers)
  /** Only an admin may point a provider at this machine or its network. */
  const offeredPresets = computed(() => presets.value.filter(({ local }) => mayShare.value || !local))

  const presetOf = (id: string) => presets.value.find((preset) => preset.id === id)

  async function load() {
    const [saved, kinds] = await Promise.all([unwrap(api.GET('/providers')), unwrap(api.GET('/provider-presets'))])
    items.value = saved.items
    presets.value = kinds.items
    loaded.value = true
  }

  /** Call it after any change, so that the counts here and the chat's model picker follow. */
  async function refresh() {
    await Promise.all([load(), models.reload()]).catch(toastError)
  }

  function put(provider: Provider) {
    const at = items.value.findIndex(({ id }) => id === provider.id)
    items.value = at < 0 ? [...items.value, provider] : items.value.with(at, provider)
  }

  async function update(id: string, body: ProviderSettings) {
    put(await unwrap(api.PATCH('/providers/{id}', { params: { path: { id } }, body })))
    await refresh()
  }

  async function sync(id: string) {
    try {
      await unwrap(api.POST('/providers/{id}/sync', { params: { path: { id } } }))
    } finally {
      await refresh()
    }
  }

  async function remove(id: string) {
    const before = items.value
    items.value = before.filter((provider) => provider.id !== id)
    try {
      await unwrap(api.DELETE('/providers/{id}', { params: { path: { id } } }))
      await refresh()
    } catch (error) {
      items.value = before
      toastError(error)
    }
  }

  return { items, loaded, mayShare, mayOwn, offeredPresets, presetOf, load, refresh, put, update, sync, remove }
})
