<script setup lang="ts">
import { SearchX, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { ServiceTool } from '@/api/types'
import PageFrame from '@/shell/PageFrame.vue'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSelect from '@/ui/UiSelect.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { useSearch, useServices, useServiceTools } from '../catalog'
import { visible } from '../exact'
import RiskBadge from '../RiskBadge.vue'
import { t } from '../text'
import { usePolicies } from './usePolicies'

const { id } = defineProps<{ id: string }>()

const services = useServices()
const tools = useServiceTools(id)
const policies = usePolicies(id)
const { query, shown, hasMore, showMore } = useSearch(() => tools.items)
const service = computed(() => services.items.find((other) => other.id === id))

const options = ({ risk }: ServiceTool) => [
  { value: 'default' as const, label: t(risk === 'read_only' ? 'policy.defaultRuns' : 'policy.defaultAsks') },
  { value: 'ask' as const, label: t('policy.ask') },
  { value: 'never' as const, label: t('policy.never') },
]
</script>

<template>
  <PageFrame
    :title="service?.name ?? t('title')"
    :description="service?.description"
    :parent="{ to: '/settings/tools', label: t('title') }"
  >
    <UiError v-if="tools.error" :error="tools.error" @retry="tools.retry" />
    <UiSkeleton v-else-if="!tools.loaded" :rows="5" />
    <UiEmpty v-else-if="!tools.items.length" :icon="Wrench" :title="t('noTools')" />
    <div v-else class="-mt-2 flex flex-col gap-3">
      <UiInput v-model="query" type="search" :label="t('search')" :placeholder="t('search')" hide-label />
      <ul v-if="shown.length" :aria-label="t('title')" class="divide-y rounded-lg border">
        <li v-for="tool in shown" :key="tool.name" class="flex flex-wrap items-center gap-x-4 gap-y-2 px-4 py-3">
          <div class="min-w-0 flex-1 basis-60 wrap-anywhere">
            <p class="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm font-medium">
              {{ visible(tool.name) }}<RiskBadge :risk="tool.risk" />
            </p>
            <p class="mt-1 line-clamp-2 text-xs text-tertiary" :title="tool.description">{{ tool.description }}</p>
          </div>
          <UiSelect
            :model-value="policies.of(tool)"
            :label="t('policy.label', { name: visible(tool.name) })"
            :options="options(tool)"
            hide-label
            class="w-48"
            @update:model-value="policies.set(tool, $event)"
          />
        </li>
      </ul>
      <UiEmpty v-else :icon="SearchX" :title="t('noMatch')" />
      <UiButton v-if="hasMore" class="self-center" @click="showMore">{{ ui('showMore') }}</UiButton>
    </div>
  </PageFrame>
</template>
