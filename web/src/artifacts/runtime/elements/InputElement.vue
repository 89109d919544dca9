<script setup lang="ts">
import { useField } from './field'

const props = defineProps<{
  label?: string
  hint?: string
  /** That of a native input, or "textarea". */
  type?: string
  value?: string
  bind?: string
  placeholder?: string
  min?: string
  max?: string
  step?: string
  required?: boolean
  disabled?: boolean
}>()

const listeners = useField(props, 'value')
</script>

<template>
  <div class="field">
    <label v-if="label" for="control" class="label">{{ label }}</label>
    <component
      :is="type === 'textarea' ? 'textarea' : 'input'"
      id="control"
      class="control"
      v-bind="
        type === 'textarea' ? { rows: 3 } : { type, min, max, step: step ?? (type === 'number' ? 'any' : undefined) }
      "
      :value
      :placeholder
      :required
      :disabled
      :aria-label="label ? undefined : placeholder"
      :aria-describedby="hint && 'hint'"
      v-on="listeners"
    />
    <p v-if="hint" id="hint" class="quiet">{{ hint }}</p>
  </div>
</template>

<style>
textarea {
  resize: vertical;
}

[type='range'].control {
  padding: 0;
}
</style>
