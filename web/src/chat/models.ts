import { defineStore } from 'pinia'
import { computed, ref, shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Model } from '@/api/types'

/** The models that the user can chat with. */
export const useModels = defineStore('models', () => {
  const items = shallowRef<Model[]>([])
  const defaultRef = ref<string | null>(null)
  const loaded = ref(false)
  const byRef = computed(() => new Map(items.value.map((model) => [model.ref, model])))
  let latestLoad = 0

  async function reload(): Promise<void> {
    const load = ++latestLoad
    const list = await unwrap(api.GET('/models'))
    if (load !== latestLoad) return
    items.value = list.items
    defaultRef.value = list.default_model
    loaded.value = true
  }

  /** The first of these models that is on offer, or else the default one. */
  function firstAvailable(...refs: (string | null | undefined)[]): string | undefined {
    return [...refs, defaultRef.value].find((candidate) => byRef.value.has(candidate ?? '')) ?? items.value[0]?.ref
  }

  /** Also names a model that is no longer on offer. */
  function nameOf(modelRef: string): string {
    return byRef.value.get(modelRef)?.name || modelRef.slice(modelRef.indexOf('/') + 1)
  }

  return { items, byRef, loaded, reload, firstAvailable, nameOf }
})
