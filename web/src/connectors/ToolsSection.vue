<script setup lang="ts">
import { RotateCw, SearchX, Wrench } from '@lucide/vue'
import { computed, watch } from 'vue'
import type { Connector } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { useSearch } from '@/tools/catalog'
import { visible } from '@/tools/exact'
import RiskBadge from '@/tools/RiskBadge.vue'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ConnectorFailure from './ConnectorFailure.vue'
import { asError, useHealth } from './health'
import { t } from './text'

/** A shorter list needs no search. */
const FEW = 8

const { connector } = defineProps<{ connector: Connector }>()
const emit = defineEmits<{ disconnected: [] }>()

const { health, check, isReachable } = useHealth(() => connector)
const tools = computed(() => health.value?.tools ?? [])
const { query, shown, hasMore, showMore } = useSearch(() => tools.value)
const failure = computed(() => check.error ?? asError(health.value?.reason))

// Asking the server is how a dead connection is found.
watch(health, (now) => now?.status === 'not_connected' && emit('disconnected'))
</script>

<template>
  <PageSection :title="t('tools.title')" :description="t('tools.description')">
    <template v-if="isReachable" #actions>
      <UiButton
        v-if="tools.length && connector.enabled"
        size="sm"
        :to="`/settings/tools/${encodeURIComponent(connector.service_id)}`"
      >
        {{ t('tools.rules') }}
      </UiButton>
      <UiButton size="sm" :icon="RotateCw" :busy="check.busy" @click="check.run(true)">{{ t('tools.check') }}</UiButton>
    </template>
    <UiEmpty v-if="!isReachable" class="rounded-lg border" :icon="Wrench" :title="t('tools.later')" />
    <ConnectorFailure v-else-if="failure" :error="failure" />
    <UiSkeleton v-else-if="!health" :rows="4" />
    <UiEmpty v-else-if="!tools.length" class="rounded-lg border" :icon="Wrench" :title="t('tools.none')" />
    <div v-else class="flex flex-col gap-3">
      <UiInput
        v-if="tools.length > FEW || query"
        v-model="query"
        type="search"
        :label="t('tools.search')"
        :placeholder="t('tools.search')"
        hide-label
      />
      <ul v-if="shown.length" class="divide-y rounded-lg border">
        <li v-for="tool in shown" :key="tool.name" class="px-4 py-3 wrap-anywhere">
          <p class="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm font-medium">
            {{ visible(tool.name) }}<RiskBadge :risk="tool.risk" />
          </p>
          <p class="mt-1 line-clamp-2 text-xs text-tertiary" :title="tool.description">{{ tool.description }}</p>
        </li>
      </ul>
      <UiEmpty v-else :icon="SearchX" :title="t('tools.noMatch')" />
      <UiButton v-if="hasMore" class="self-center" @click="showMore">{{ ui('showMore') }}</UiButton>
    </div>
  </PageSection>
</template>
