<script setup lang="ts">
import UiBadge from '@/ui/UiBadge.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from '../text'
import type { Run } from '../types'
import { toneOf } from './status'

defineProps<{ status: Run['status'] }>()
</script>

<template>
  <UiBadge :tone="toneOf[status]">
    <UiSpinner v-if="status === 'running'" class="size-3!" />{{ t(`status.${status}`) }}
  </UiBadge>
</template>
