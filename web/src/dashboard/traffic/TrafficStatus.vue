<script setup lang="ts">
import type { TrafficEntry } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from './text'

defineProps<{ status: TrafficEntry['status'] }>()

const tones = { running: 'info', waiting: 'warning', failed: 'danger', idle: 'neutral' } as const
</script>

<template>
  <UiBadge :tone="tones[status]">
    <UiSpinner v-if="status === 'running'" class="size-3!" />{{ t(`status.${status}`) }}
  </UiBadge>
</template>
