<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import type { Component } from 'vue'

defineProps<{
  icon?: Component
  /** What the button chooses. The drawer shows it before the choice, which is the slot. */
  name: string
  tone?: 'chosen' | 'off'
}>()
</script>

<template>
  <button
    type="button"
    class="flex h-8 min-w-0 items-center gap-1.5 rounded-md px-2 text-sm transition-colors hover:bg-ghost hover:text-primary in-data-drawer:h-12 in-data-drawer:gap-3 in-data-drawer:px-3 aria-expanded:bg-ghost"
    :class="tone ? { chosen: 'text-info', off: 'text-tertiary' }[tone] : 'text-secondary'"
  >
    <component :is="icon" v-if="icon" class="size-3.5 shrink-0 in-data-drawer:size-4.5" aria-hidden="true" />
    <span aria-hidden="true" class="mr-auto hidden text-base text-primary in-data-drawer:block">{{ name }}</span>
    <span class="truncate"><slot /></span>
    <ChevronRight class="hidden size-4 shrink-0 text-tertiary in-data-drawer:block" aria-hidden="true" />
  </button>
</template>
