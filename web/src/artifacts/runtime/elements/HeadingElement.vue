<script setup lang="ts">
import { boundText } from './data'

const props = defineProps<{ level?: number; bind?: string; format?: string; subtitle?: string }>()
</script>

<template>
  <component :is="`h${level === 2 || level === 3 ? level : 1}`">
    <template v-if="boundText(props)">{{ boundText(props) }}</template>
    <slot v-else />
  </component>
  <p v-if="subtitle">{{ subtitle }}</p>
</template>

<style>
:is(h1, h2, h3) {
  font-weight: var(--font-weight-semibold);
  letter-spacing: -0.015em;
}

h1 {
  font-size: var(--font-heading-lg-size);
  line-height: var(--font-heading-lg-line-height);
}

h2 {
  font-size: var(--font-text-lg-size);
}

h3 {
  font-size: var(--font-heading-sm-size);
}

p {
  color: var(--color-text-tertiary);
}
</style>
