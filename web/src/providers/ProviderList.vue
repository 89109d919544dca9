<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import type { Provider } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import ProviderMark from './ProviderMark.vue'
import { useSection } from './section'
import { useProviders } from './store'
import { t } from './text'

defineProps<{ items: Provider[] }>()
const providers = useProviders()
const section = useSection()
</script>

<template>
  <ul class="divide-y overflow-hidden rounded-lg border">
    <li v-for="provider in items" :key="provider.id">
      <RouterLink
        :to="`${section.path}/${provider.id}`"
        class="flex items-center gap-3 px-4 py-3 transition-colors hover:bg-ghost focus-visible:rounded-lg focus-visible:-outline-offset-2"
      >
        <ProviderMark :preset="providers.presetOf(provider.preset)" />
        <span class="min-w-0 flex-1">
          <span class="flex flex-wrap items-center gap-x-2 text-sm font-medium">
            <span class="truncate">{{ provider.name }}</span>
            <UiBadge v-if="provider.source === 'config'">{{ t('source.config') }}</UiBadge>
            <UiBadge v-if="provider.inactive || provider.sync_error" tone="danger">{{ t('list.problem') }}</UiBadge>
          </span>
          <span class="mt-0.5 block truncate text-xs text-tertiary">
            {{ t('list.counts', { on: provider.enabled_count, count: provider.model_count }) }} ·
            {{ provider.base_url }}
          </span>
        </span>
        <ChevronRight class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
      </RouterLink>
    </li>
  </ul>
</template>
