<script setup lang="ts">
import { computed } from 'vue'
import type { Allowance } from '@/api/types'
import { formatAmount, formatLifting } from './format'
import { t } from './text'
import { isNearlyUsed } from './useUsage'

const { limit } = defineProps<{ limit: Allowance; now: number }>()

const name = computed(() => t(`limits.${limit.unit}.${limit.per}`))
const percent = computed(() => Math.min(100, (100 * limit.used) / limit.amount))
const used = computed(() =>
  t('limits.used', { used: formatAmount(limit.unit, limit.used), amount: formatAmount(limit.unit, limit.amount) }),
)
const colour = computed(() => {
  if (limit.lifts_at) return 'bg-(--color-text-danger)'
  return isNearlyUsed(limit) ? 'bg-(--color-text-warning)' : 'bg-accent'
})
</script>

<template>
  <li class="p-4">
    <div class="flex flex-wrap justify-between gap-x-4 text-sm">
      <h3 class="font-medium">{{ name }}</h3>
      <p v-if="limit.lifts_at" class="text-danger">
        {{ t('limits.lifts', { when: formatLifting(limit.lifts_at, now) }) }}
      </p>
      <p v-else class="text-secondary">{{ t('limits.left', { left: formatAmount(limit.unit, limit.left) }) }}</p>
    </div>
    <div
      role="meter"
      :aria-label="name"
      :aria-valuenow="Math.floor(percent)"
      :aria-valuetext="used"
      class="mt-2.5 h-1.5 overflow-hidden rounded-full bg-tertiary"
    >
      <div class="h-full rounded-full" :class="[colour, limit.used && 'min-w-1.5']" :style="{ width: `${percent}%` }" />
    </div>
    <p class="mt-2 text-xs text-tertiary">{{ used }}</p>
  </li>
</template>
