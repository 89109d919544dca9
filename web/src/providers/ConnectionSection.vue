<script setup lang="ts">
import { PlugZap } from '@lucide/vue'
import { computed, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { Provider } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { toast } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import ProviderFailure from './ProviderFailure.vue'
import { useProviders } from './store'
import { t } from './text'

const { provider } = defineProps<{ provider: Provider }>()
const providers = useProviders()

const facts = computed(() => [
  [t('form.baseUrl'), provider.base_url],
  [t('form.apiKey'), provider.api_key || t('connection.none')],
  ...Object.entries(provider.headers),
  ...(provider.synced_at ? [[t('connection.synced'), formatAgo(provider.synced_at)]] : []),
])

const test = useAction(async () => {
  await unwrap(api.POST('/providers/test', { body: { provider_id: provider.id } }))
  toast(t('test.works'))
  // The provider is back, so the list that failed to load can be had now.
  if (provider.sync_error) await providers.sync(provider.id)
})
watch(
  () => provider,
  () => (test.error = undefined),
)

const failure = computed(() => {
  const stored = provider.inactive ?? provider.sync_error
  return test.error ?? (stored && new ApiError(0, stored.code, stored.message))
})
</script>

<template>
  <PageSection :title="t('connection.title')">
    <template #actions>
      <UiButton size="sm" :icon="PlugZap" :busy="test.busy" @click="test.run">{{ t('test.action') }}</UiButton>
    </template>
    <dl class="grid grid-cols-[minmax(0,1fr)_2fr] gap-x-4 gap-y-2.5 text-sm wrap-anywhere sm:grid-cols-[10rem_1fr]">
      <template v-for="([name, value], at) in facts" :key="at">
        <dt class="text-secondary">{{ name }}</dt>
        <dd>{{ value }}</dd>
      </template>
    </dl>
    <ProviderFailure v-if="failure" :error="failure" class="mt-5" />
  </PageSection>
</template>
