<script setup lang="ts">
import { Cloud, Plug } from '@lucide/vue'
import { errorText } from '@/api/problem'
import type { Connector } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { asError, useHealth } from './health'
import StatusBadge from './StatusBadge.vue'
import { useSwitch } from './switches'
import { t } from './text'

const { connector } = defineProps<{ connector: Connector; connecting: boolean }>()
const emit = defineEmits<{ connect: []; changed: [] }>()

const { health, status } = useHealth(
  () => connector,
  () => connector.enabled,
)
const { isOn, set } = useSwitch(
  () => connector,
  'enabled',
  () => emit('changed'),
)
</script>

<template>
  <li class="flex items-center gap-3 pr-4 transition-colors has-[a:hover]:bg-ghost">
    <RouterLink
      :to="`/settings/connectors/${connector.id}`"
      class="flex min-w-0 flex-1 items-center gap-3 py-3 pl-4 focus-visible:rounded-lg focus-visible:-outline-offset-2"
    >
      <span class="grid size-9 shrink-0 place-items-center rounded-md bg-ghost text-secondary max-sm:hidden">
        <component :is="connector.source === 'console' ? Cloud : Plug" class="size-4.5" aria-hidden="true" />
      </span>
      <span class="min-w-0 flex-1">
        <span class="flex flex-wrap items-center gap-x-2 gap-y-1 text-sm font-medium">
          <span class="wrap-anywhere">{{ connector.service_name }}</span>
          <StatusBadge :status :count="health?.tools.length" />
          <UiBadge v-if="connector.published && connector.team" tone="info">{{ t('published') }}</UiBadge>
        </span>
        <span v-if="connector.reason" class="mt-0.5 block text-xs text-tertiary">
          {{ errorText(asError(connector.reason)) }}
        </span>
        <span v-else class="mt-0.5 block truncate text-xs text-tertiary">
          {{ connector.description || connector.host }}
        </span>
      </span>
    </RouterLink>
    <UiButton
      v-if="connector.can.connect && ['not_connected', 'needs_scopes'].includes(status)"
      size="sm"
      :aria-label="t('access.connectNamed', { name: connector.service_name })"
      :busy="connecting"
      @click="emit('connect')"
    >
      {{ t('access.connect') }}
    </UiButton>
    <UiSwitch
      :model-value="isOn"
      :label="t('use', { name: connector.service_name })"
      hide-label
      @update:model-value="set"
    />
  </li>
</template>
