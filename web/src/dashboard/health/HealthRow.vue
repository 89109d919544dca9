<script setup lang="ts">
import { CircleAlert, CircleCheck, CircleDashed } from '@lucide/vue'
import type { AppHealth } from '@/api/types'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from './text'

defineProps<{ name: string; status: AppHealth['status']; facts: string; advice?: string }>()

const looks = {
  ok: { icon: CircleCheck, tone: 'success', colour: 'text-success' },
  failing: { icon: CircleAlert, tone: 'danger', colour: 'text-danger' },
  unchecked: { icon: CircleDashed, tone: 'neutral', colour: 'text-tertiary' },
} as const
</script>

<template>
  <li class="flex gap-3 px-4 py-3">
    <component :is="looks[status].icon" class="size-5 shrink-0" :class="looks[status].colour" aria-hidden="true" />
    <div class="min-w-0 flex-1 wrap-anywhere">
      <p class="flex justify-between gap-3 text-sm font-medium">
        {{ name }}<UiBadge :tone="looks[status].tone">{{ t(`status.${status}`) }}</UiBadge>
      </p>
      <p class="mt-0.5 text-xs text-tertiary">{{ facts }}</p>
      <p v-if="advice" class="mt-1.5 text-sm text-secondary">{{ advice }}</p>
    </div>
  </li>
</template>
