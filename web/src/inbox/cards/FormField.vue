<script setup lang="ts">
import { ChevronDown } from '@lucide/vue'
import { computed } from 'vue'
import UiField from '@/ui/UiField.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import type { Field } from './form'
import OptionBoxes from './OptionBoxes.vue'
import { t } from './text'

const { field } = defineProps<{ field: Field }>()
const emit = defineEmits<{ change: [value: Field['value']] }>()

const label = computed(() => (field.required ? field.label : t('form.optional', { label: field.label })))

// The browser checks these before the form is sent.
const rules = computed(() => {
  const { kind, required, min, max } = field
  if (kind === 'number') return { type: 'number', required, min, max, step: 'any' }
  if (kind === 'integer') return { type: 'number', required, min: min && Math.ceil(min), max }
  return { type: kind, required, minlength: min, maxlength: max }
})

const typed = (event: Event) => emit('change', (event.target as HTMLInputElement).value)
</script>

<template>
  <UiSwitch
    v-if="field.kind === 'boolean'"
    :model-value="field.value"
    :label="field.label"
    :hint="field.hint"
    @update:model-value="emit('change', $event)"
  />
  <OptionBoxes v-else-if="field.kind === 'many'" :field :label @change="emit('change', $event)" />
  <UiField v-else v-slot="control" :label :hint="field.hint">
    <div v-if="field.kind === 'one'" class="relative">
      <select
        v-bind="control"
        :value="field.value"
        :required="field.required"
        class="control appearance-none pr-9"
        @change="typed"
      >
        <option value="">{{ t('form.choose') }}</option>
        <option v-for="option in field.options" :key="option.value" :value="option.value">{{ option.label }}</option>
      </select>
      <ChevronDown class="pointer-events-none absolute top-3 right-3 size-4 text-tertiary" aria-hidden="true" />
    </div>
    <input
      v-else
      v-bind="{ ...control, ...rules }"
      :value="field.value"
      autocomplete="off"
      class="control"
      @input="typed"
    />
  </UiField>
</template>
