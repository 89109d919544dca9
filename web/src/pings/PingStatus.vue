<script setup lang="ts">
import type { Ping } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from './text'

const TONES = { waiting: 'warning', claimed: 'info', resolved: 'success', withdrawn: 'neutral' } as const

defineProps<{ ping: Ping }>()
</script>

<template>
  <UiBadge :tone="TONES[ping.status]" class="max-w-56">
    <span class="truncate">{{ t(`status.${ping.status}`, { name: ping.staff_name ?? '' }) }}</span>
  </UiBadge>
</template>
