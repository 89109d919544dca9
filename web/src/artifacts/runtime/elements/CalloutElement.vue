<script setup lang="ts">
import { boundText } from './data'

const props = defineProps<{ title?: string; bind?: string; tone?: string }>()
</script>

<template>
  <div role="note" :data-tone="tone ?? 'info'" title="">
    <strong v-if="title">{{ title }}</strong>
    <template v-if="boundText(props)">{{ boundText(props) }}</template>
    <slot v-else />
  </div>
</template>

<style>
div {
  padding: 0.75rem 1rem;
  border-radius: var(--border-radius-lg);
  background: var(--tint);
}

strong {
  display: block;
  color: var(--tone);
  font-weight: var(--font-weight-semibold);
}
</style>
