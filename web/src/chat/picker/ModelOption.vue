<script setup lang="ts">
import { Check } from '@lucide/vue'
import { computed } from 'vue'
import type { Model } from '@/api/types'
import { formatNumber } from '@/i18n/format'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from '../text'

const { model } = defineProps<{ model: Model; isCurrent: boolean }>()

const context = computed(() => {
  const tokens = model.context_window
  if (!tokens) return undefined
  // A window of 32,768 tokens is known as 32K, and one of 128,000 as 128K.
  const thousands = Math.round(tokens / (tokens % 1000 === 0 ? 1000 : 1024))
  const label = thousands < 1000 ? `${thousands}K` : `${Math.round(thousands / 100) / 10}M`
  return { label, title: t('picker.context', { tokens: formatNumber(tokens) }) }
})
</script>

<template>
  <div
    role="option"
    :aria-selected="isCurrent"
    :title="model.ref"
    class="flex h-9 cursor-pointer items-center gap-1.5 rounded-md px-2.5"
  >
    <span class="truncate" :class="isCurrent && 'font-medium'">{{ model.name || model.id }}</span>
    <Check v-if="isCurrent" class="size-4 shrink-0 text-accent" aria-hidden="true" />
    <span class="flex-1" />
    <UiBadge v-if="model.vision">{{ t('picker.vision') }}</UiBadge>
    <UiBadge v-if="model.tools">{{ t('picker.tools') }}</UiBadge>
    <span v-if="context" :title="context.title" class="w-9 shrink-0 text-right text-xs text-tertiary tabular-nums">{{
      context.label
    }}</span>
  </div>
</template>
