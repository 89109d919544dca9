<script setup lang="ts">
import { computed, useHost } from 'vue'
import { get } from '../state'
import { useChildren } from './data'

const { bind } = defineProps<{ bind?: string; language?: string }>()

const host = useHost()
const children = useChildren()

/** Takes away the indentation that the text has from standing in markup. */
function dedented(text: string): string {
  const indent = (text.match(/^[ \t]*(?=\S)/gm) ?? []).reduce((least, { length }) => Math.min(least, length), 200)
  return text
    .replace(new RegExp(`^[ \\t]{0,${indent}}`, 'gm'), '')
    .replace(/^\n+/, '')
    .trimEnd()
}

const code = computed(() => {
  const bound = bind ? get(bind) : undefined
  if (bound !== undefined) return typeof bound === 'string' ? bound : JSON.stringify(bound, null, 2)
  return children.value && dedented(host?.textContent ?? '')
})
</script>

<template>
  <div>
    <p v-if="language" class="quiet">{{ language }}</p>
    <pre tabindex="0">{{ code }}</pre>
  </div>
</template>

<style>
div {
  border: 1px solid var(--color-border-secondary);
  border-radius: var(--border-radius-lg);
  background: var(--color-background-secondary);
}

p {
  padding: 0.625rem 1rem 0;
}

pre {
  padding: 0.75rem 1rem;
  overflow-x: auto;
  border-radius: inherit;
  font: 0.8125rem / 1.6 var(--font-mono);
}
</style>
