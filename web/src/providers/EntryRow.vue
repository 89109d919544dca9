<script setup lang="ts">
import { Pencil, Trash2 } from '@lucide/vue'
import { computed } from 'vue'
import type { ProviderModel } from '@/api/types'
import { formatNumber } from '@/i18n/format'
import UiBadge from '@/ui/UiBadge.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { isFree } from './entries'
import { t } from './text'

const { entry } = defineProps<{ entry: ProviderModel; readonly: boolean }>()
defineEmits<{ enable: [enabled: boolean]; edit: []; remove: [] }>()

const dollars = (price: number) => formatNumber(price, { style: 'currency', currency: 'USD', maximumFractionDigits: 4 })

const facts = computed(() => {
  const { name, model_id, context_window, input_price, output_price } = entry
  const priced = input_price !== null && output_price !== null && !isFree(entry)
  return [
    name !== model_id && model_id,
    t('entries.context', { tokens: formatNumber(context_window) }),
    priced && t('entries.prices', { input: dollars(input_price), output: dollars(output_price) }),
  ].filter(Boolean)
})
</script>

<template>
  <li class="flex items-center gap-1 py-3 pr-4 pl-4">
    <div class="min-w-0 flex-1">
      <p class="flex flex-wrap items-center gap-x-1.5 gap-y-1 text-sm font-medium wrap-anywhere">
        <span class="mr-0.5" :class="{ 'text-tertiary': !entry.enabled }">{{ entry.name }}</span>
        <UiBadge v-if="entry.kind !== 'chat'" tone="warning">{{ t(`kinds.${entry.kind}`) }}</UiBadge>
        <UiBadge v-if="entry.tools">{{ t('entry.tools') }}</UiBadge>
        <UiBadge v-if="entry.vision">{{ t('entry.vision') }}</UiBadge>
        <UiBadge v-if="isFree(entry)" tone="success">{{ t('entries.free') }}</UiBadge>
      </p>
      <p class="mt-1 text-xs wrap-anywhere text-tertiary">{{ facts.join(' · ') }}</p>
    </div>
    <template v-if="!readonly">
      <UiIconButton
        v-if="entry.manual"
        :icon="Trash2"
        size="sm"
        :label="t('entries.delete', { name: entry.name })"
        @click="$emit('remove')"
      />
      <UiIconButton
        :icon="Pencil"
        size="sm"
        :label="t('edit.title', { name: entry.name })"
        class="mr-2"
        @click="$emit('edit')"
      />
      <UiSwitch
        :model-value="entry.enabled"
        :label="t('entries.offer', { name: entry.name })"
        hide-label
        @update:model-value="$emit('enable', $event)"
      />
    </template>
  </li>
</template>
