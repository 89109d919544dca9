<script setup lang="ts">
import UiBadge from '@/ui/UiBadge.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import type { Status } from './health'
import { t } from './text'

defineProps<{ status: Exclude<Status, 'ready'>; count?: number }>()

const tones = {
  ok: 'success',
  failing: 'danger',
  not_connected: 'warning',
  needs_scopes: 'warning',
  unavailable: 'neutral',
  off: 'neutral',
  checking: 'neutral',
} as const
</script>

<template>
  <UiBadge :tone="tones[status]">
    <UiSpinner v-if="status === 'checking'" class="size-3!" />{{ t(`status.${status}`, { count: count ?? 0 }) }}
  </UiBadge>
</template>
