<script setup lang="ts">
import { useField } from './field'

const props = defineProps<{
  label?: string
  checked?: boolean
  bind?: string
  required?: boolean
  disabled?: boolean
}>()

const listeners = useField(props, 'checked')
</script>

<template>
  <label>
    <input type="checkbox" :checked :required :disabled v-on="listeners" />
    <span>{{ label }}<slot /></span>
  </label>
</template>

<style>
label {
  display: flex;
  gap: 0.625rem;
  width: fit-content;
  padding-block: 0.125rem;
  cursor: pointer;
}

input {
  flex: none;
  width: 1rem;
  height: 1.3125rem;
  accent-color: var(--color-ring-primary);
}
</style>
