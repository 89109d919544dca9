<script setup lang="ts">
import { computed } from 'vue'
import { formatCost, formatNumber } from '@/i18n/format'
import UiInput from '@/ui/UiInput.vue'
import UiSelect from '@/ui/UiSelect.vue'
import { t as usage } from '@/usage/text'
import { readAmount, type LimitDraft } from './budget'
import { t } from './text'

const { limit, checked } = defineProps<{ limit: LimitDraft; checked: boolean }>()
const mode = defineModel<LimitDraft['mode']>('mode', { required: true })
const typed = defineModel<string>('typed', { required: true })

const format = (amount: number) => (limit.unit === 'cost' ? formatCost(amount) : formatNumber(amount))
const label = computed(() => usage(`limits.${limit.unit}.${limit.per}`))
const options = computed<{ value: LimitDraft['mode']; label: string }[]>(() => [
  {
    value: 'default',
    label: limit.standard ? t('budget.default', { amount: format(limit.standard) }) : t('budget.defaultNone'),
  },
  { value: 'own', label: t('budget.own') },
  { value: 'none', label: t('budget.none') },
])
const hint = computed(() => (limit.used === undefined ? undefined : t('budget.used', { amount: format(limit.used) })))
const error = computed(() =>
  checked && !readAmount(typed.value, limit.unit) ? t(`budget.invalid.${limit.unit}`) : undefined,
)
</script>

<template>
  <div class="flex flex-col gap-2">
    <UiSelect v-model="mode" :label :options :hint />
    <UiInput
      v-if="mode === 'own'"
      v-model="typed"
      :label="t('budget.amount', { limit: label })"
      :placeholder="t(`budget.unit.${limit.unit}`)"
      :inputmode="limit.unit === 'cost' ? 'decimal' : 'numeric'"
      :error
      hide-label
      autocomplete="off"
    />
  </div>
</template>
