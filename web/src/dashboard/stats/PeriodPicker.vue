<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import UiInput from '@/ui/UiInput.vue'
import UiSelect from '@/ui/UiSelect.vue'
import { lastDays, type Period } from './period'
import { t } from './text'

const period = defineModel<Period>({ required: true })
const choice = ref('30')
const options = computed(() => [
  ...['2', '7', '30', '90', '365'].map((days) => ({ value: days, label: t('period.days', { days }) })),
  { value: 'custom', label: t('period.custom') },
])
watch(choice, (days) => days !== 'custom' && (period.value = lastDays(Number(days))))
</script>

<template>
  <div class="grid grid-cols-2 gap-3 sm:grid-cols-[repeat(3,11rem)]">
    <UiSelect v-model="choice" :label="t('period.label')" :options class="max-sm:col-span-2" />
    <template v-if="choice === 'custom'">
      <UiInput
        v-for="end in ['from', 'to'] as const"
        :key="end"
        type="date"
        :label="t(`period.${end}`)"
        :model-value="period[end]"
        @update:model-value="$event && (period = { ...period, [end]: $event })"
      />
    </template>
  </div>
</template>
