<script setup lang="ts">
import type { Component } from 'vue'

const { heading = 'p' } = defineProps<{
  icon: Component
  title: string
  description?: string
  /** "h1" where the state is the whole page. */
  heading?: 'p' | 'h1'
}>()
</script>

<template>
  <div class="flex flex-col items-center px-4 py-10 text-center">
    <span class="mb-4 flex size-11 items-center justify-center rounded-lg bg-tertiary text-secondary">
      <component :is="icon" class="size-5" aria-hidden="true" />
    </span>
    <component :is="heading" class="font-medium wrap-anywhere">{{ title }}</component>
    <p v-if="description" class="mt-1 max-w-sm text-sm text-balance wrap-anywhere text-secondary">{{ description }}</p>
    <div v-if="$slots.default" class="mt-5 flex flex-wrap justify-center gap-2"><slot /></div>
  </div>
</template>
