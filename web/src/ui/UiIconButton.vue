<script setup lang="ts">
import type { Component } from 'vue'

const { size = 'md' } = defineProps<{ icon: Component; label: string; size?: 'sm' | 'md' }>()
</script>

<template>
  <button
    type="button"
    :aria-label="label"
    :title="label"
    class="inline-flex shrink-0 items-center justify-center rounded-md text-tertiary transition hover:bg-ghost hover:text-primary focus-visible:-outline-offset-2 disabled:pointer-events-none disabled:opacity-40 aria-expanded:text-primary"
    :class="size === 'sm' ? 'size-8' : 'size-9'"
  >
    <component :is="icon" :class="size === 'sm' ? 'size-4' : 'size-4.5'" aria-hidden="true" />
  </button>
</template>
