<script setup lang="ts">
import { computed } from 'vue'
import { formatNumber } from '@/i18n/format'
import { t } from './text'
import UiField from './UiField.vue'

defineOptions({ inheritAttrs: false })
const { limit, hint, fault } = defineProps<{
  label: string
  limit: number
  hint?: string
  fault?: string
  hideLabel?: boolean
}>()
const value = defineModel<string>({ required: true })

// `maxlength` would cut a pasted text without a word, and counts an emoji twice.
const length = computed(() => [...value.value].length)
const count = computed(() => ({ length: formatNumber(length.value), limit: formatNumber(limit) }))
const error = computed(() => (length.value > limit ? t('tooLong', count.value) : undefined))
const note = computed(() => [hint, length.value > limit / 2 && t('length', count.value)].filter(Boolean).join(' '))
</script>

<template>
  <UiField v-slot="control" :label :hint="note" :error="error ?? fault" :hide-label>
    <textarea
      :ref="(area) => (area as HTMLTextAreaElement | null)?.setCustomValidity(error ?? '')"
      v-model="value"
      v-bind="{ ...control, ...$attrs }"
      dir="auto"
      class="control py-2 leading-relaxed"
    />
  </UiField>
</template>
