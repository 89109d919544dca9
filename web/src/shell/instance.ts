import { defineStore } from 'pinia'
import { computed, ref } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Instance } from '@/api/types'

/** What the operator has set for this server. `info` is there before any page draws. */
export const useInstance = defineStore('instance', () => {
  const info = ref<Instance>()
  const name = computed(() => info.value?.name ?? 'planchat')
  const logo = computed(() => info.value?.logo_url ?? '/icon.svg')
  const signInWays = computed(() => info.value?.sign_in ?? { passwords: true, providers: [] })

  async function load() {
    info.value = await unwrap(api.GET('/instance'))
  }

  return { info, name, logo, signInWays, load }
})
