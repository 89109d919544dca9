<script setup lang="ts">
import SidebarToggle from './SidebarToggle.vue'
import { useTitle } from './title'

const props = defineProps<{ title: string; description?: string }>()
useTitle(() => props.title)
</script>

<template>
  <div class="flex h-14 shrink-0 items-center px-2"><SidebarToggle /></div>
  <div class="relative min-h-0 flex-1 overflow-y-auto px-4 [scrollbar-gutter:stable_both-edges] sm:px-8">
    <div class="mx-auto max-w-3xl pt-1 pb-16">
      <div class="flex items-center justify-between gap-4">
        <h1 class="text-2xl leading-10 font-semibold tracking-tight">{{ title }}</h1>
        <slot name="actions" />
      </div>
      <p v-if="description" class="mt-1 text-sm text-secondary">{{ description }}</p>
      <div class="mt-8 flex flex-col gap-10"><slot /></div>
    </div>
  </div>
</template>
