<script setup lang="ts">
import type { Worker } from '@/api/types'
import { useOnlooker } from '@/chat/onlooker'
import UiBadge from '@/ui/UiBadge.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from './text'

defineProps<{ status: Worker['status'] }>()

const onlooker = useOnlooker()
const tones = { running: 'info', waiting: 'warning', done: 'success', failed: 'danger', stopped: 'neutral' } as const
</script>

<template>
  <UiBadge :tone="tones[status]">
    <UiSpinner v-if="status === 'running'" class="size-3!" />{{
      t(onlooker && status === 'waiting' ? 'status.waitingForUser' : `status.${status}`)
    }}
  </UiBadge>
</template>
