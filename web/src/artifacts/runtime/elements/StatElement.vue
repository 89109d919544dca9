<script setup lang="ts">
import { computed } from 'vue'
import { textOf } from '../../sorting'
import { get, isRecord } from '../state'
import { formatted } from './data'

const props = defineProps<{
  label?: string
  value?: unknown
  bind?: string
  format?: string
  unit?: string
  delta?: string
  tone?: string
  hint?: string
}>()

/** A bound object sets any of the attributes. */
const shown = computed(() => {
  const bound = props.bind ? get(props.bind) : undefined
  return { ...props, ...(isRecord(bound) ? bound : { value: bound ?? props.value }) }
})
const figure = computed(() => {
  const { value, format } = shown.value
  return formatted(value, format ?? (typeof value === 'number' ? 'number' : '')) || '–'
})
</script>

<template>
  <dl class="box">
    <dt>{{ shown.label }}</dt>
    <dd class="figure">
      {{ figure }}<small v-if="shown.unit">{{ ` ${shown.unit}` }}</small>
    </dd>
    <dd v-if="shown.delta || shown.hint" class="quiet">
      <b v-if="shown.delta" :data-tone="shown.tone ?? ''">{{ textOf(shown.delta) }}</b> {{ shown.hint }}
    </dd>
  </dl>
</template>

<style>
dl.box {
  padding: 0.875rem 1rem;
}

dt {
  color: var(--color-text-secondary);
}

.figure {
  font-size: var(--font-heading-lg-size);
  font-weight: var(--font-weight-semibold);
  letter-spacing: -0.02em;
}

small {
  color: var(--color-text-tertiary);
  font-size: var(--font-text-sm-size);
  font-weight: var(--font-weight-normal);
  letter-spacing: 0;
}

b {
  color: var(--tone);
  font-weight: var(--font-weight-medium);
}
</style>
