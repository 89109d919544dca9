<script setup lang="ts">
import { computed, ref, useTemplateRef, watchEffect } from 'vue'
import { useChildren } from './data'

const children = useChildren()
const list = useTemplateRef('list')
const chosen = ref(0)
const tabs = computed(() => children.value.filter((child) => child.hasAttribute('label')))
const current = computed(() => Math.min(chosen.value, tabs.value.length - 1))

watchEffect(() => tabs.value.forEach((tab, i) => tab.toggleAttribute('hidden', i !== current.value)))

function move(event: KeyboardEvent) {
  const to = { ArrowLeft: current.value - 1, ArrowRight: current.value + 1, Home: 0, End: -1 }[event.key]
  if (to === undefined) return
  event.preventDefault()
  chosen.value = (to + tabs.value.length) % tabs.value.length
  list.value?.querySelectorAll('button')[chosen.value]?.focus()
}
</script>

<template>
  <div ref="list" role="tablist" @keydown="move">
    <button
      v-for="(tab, i) in tabs"
      :id="`tab-${i}`"
      :key="i"
      type="button"
      role="tab"
      aria-controls="panel"
      :aria-selected="i === current"
      :tabindex="i === current ? 0 : -1"
      @click="chosen = i"
    >
      {{ tab.getAttribute('label') }}
    </button>
  </div>
  <div id="panel" role="tabpanel" :aria-labelledby="`tab-${current}`"><slot /></div>
</template>

<style>
[role='tablist'] {
  display: flex;
  gap: 1.25rem;
  margin-bottom: 0.75rem;
  overflow-x: auto;
  box-shadow: inset 0 -1px var(--color-border-secondary);
}

button {
  padding: 0.5rem 0;
  border: 0;
  background: none;
  color: var(--color-text-tertiary);
  font-weight: var(--font-weight-medium);
  white-space: nowrap;

  &:focus-visible {
    outline-offset: -2px;
  }

  &:hover,
  &[aria-selected='true'] {
    color: var(--color-text-primary);
  }

  &[aria-selected='true'] {
    box-shadow: inset 0 -2px var(--color-ring-primary);
  }
}
</style>
