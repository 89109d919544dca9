<script setup lang="ts">
import { Gauge } from '@lucide/vue'
import { computed } from 'vue'
import { formatAmount, formatLifting } from './format'
import { t } from './text'
import { isNearlyUsed, useUsage } from './useUsage'

const { usage, now } = useUsage(({ limits }) => limits.length > 0)

const text = computed(() => {
  const limits = usage.value?.limits ?? []
  const [last] = limits.flatMap(({ lifts_at }) => lifts_at ?? []).sort((a, b) => Date.parse(b) - Date.parse(a))
  if (last) return t('reached', { when: formatLifting(last, now.value) })
  const [lowest] = limits.filter(isNearlyUsed).sort((a, b) => a.left / a.amount - b.left / b.amount)
  if (!lowest) return undefined
  const amount = formatAmount(lowest.unit, lowest.left)
  return t('low', { left: lowest.unit === 'tokens' ? t('tokens', { amount }) : amount })
})
</script>

<template>
  <div role="status">
    <div v-if="text" class="flex items-center gap-2 border-b py-1 pr-2 pl-4.5 text-xs text-secondary">
      <Gauge class="size-3.5 shrink-0 text-warning" aria-hidden="true" />
      <p class="flex-1 py-1">{{ text }}</p>
      <RouterLink to="/settings/usage" class="rounded-md px-2 py-1.5 font-medium text-primary hover:bg-ghost">
        {{ t('show') }}
      </RouterLink>
    </div>
  </div>
</template>
