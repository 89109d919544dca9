<script setup lang="ts" generic="T extends string">
import { ChevronDown } from '@lucide/vue'
import UiField from './UiField.vue'

defineProps<{ label: string; options: readonly { value: T; label: string }[]; hint?: string; hideLabel?: boolean }>()
const value = defineModel<T>({ required: true })
</script>

<template>
  <UiField v-slot="control" :label :hint :hide-label>
    <div class="relative">
      <select v-model="value" v-bind="control" class="control appearance-none pr-9">
        <option v-for="option in options" :key="option.value" :value="option.value">{{ option.label }}</option>
      </select>
      <ChevronDown class="pointer-events-none absolute top-3 right-3 size-4 text-tertiary" aria-hidden="true" />
    </div>
  </UiField>
</template>
