<script setup lang="ts">
import type { Risk } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from './text'

defineProps<{ risk: Risk }>()

const tones = { read_only: 'neutral', mutating: 'warning', destructive: 'danger', purchase: 'danger' } as const
</script>

<template>
  <UiBadge :tone="tones[risk]">{{ t(`risk.${risk}`) }}</UiBadge>
</template>
