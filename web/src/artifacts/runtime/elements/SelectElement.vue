<script setup lang="ts">
import { computed, useHost, watchEffect } from 'vue'
import { textOf } from '../../sorting'
import { isRecord } from '../state'
import { listFrom, useChildren } from './data'
import { useField } from './field'

const props = defineProps<{
  label?: string
  /** In place of option elements. */
  options?: unknown
  value?: string
  bind?: string
  placeholder?: string
  required?: boolean
  disabled?: boolean
}>()

const host = useHost() as unknown as { value?: string }
const listeners = useField(props, 'value')
const children = useChildren()

const choices = computed(() =>
  [...children.value.filter((child) => child instanceof HTMLOptionElement), ...listFrom(props.options, 'options')].map(
    (given) => {
      const { value, label, defaultSelected } = isRecord(given) ? given : { value: given }
      return { value: textOf(value), label: textOf(label ?? value), isDefault: defaultSelected === true }
    },
  ),
)
const chosen = computed(
  () =>
    props.value ??
    choices.value.find((choice) => choice.isDefault)?.value ??
    (props.placeholder ? '' : choices.value[0]?.value),
)

// A script can read the value before anyone has chosen one. Until the document is read, more options may come.
const settle = () => (host.value ??= chosen.value)
if (document.readyState === 'loading') document.addEventListener('DOMContentLoaded', settle)
watchEffect(() => chosen.value !== undefined && document.readyState !== 'loading' && settle(), { flush: 'post' })
</script>

<template>
  <div class="field">
    <label v-if="label" for="control" class="label">{{ label }}</label>
    <select
      id="control"
      class="control"
      :required
      :disabled
      :aria-label="label ? undefined : placeholder"
      v-on="listeners"
    >
      <option v-if="placeholder" value="" :selected="!chosen">{{ placeholder }}</option>
      <option v-for="choice in choices" :key="choice.value" :value="choice.value" :selected="choice.value === chosen">
        {{ choice.label }}
      </option>
    </select>
  </div>
</template>
