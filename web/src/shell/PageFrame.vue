<script setup lang="ts">
import { ChevronLeft } from '@lucide/vue'
import UiButton from '@/ui/UiButton.vue'
import SidebarToggle from './SidebarToggle.vue'
import { useTitle } from './title'

const props = defineProps<{
  title: string
  description?: string
  parent?: { to: string; label: string }
  wide?: boolean
}>()
useTitle(() => props.title)
</script>

<template>
  <div class="flex h-14 shrink-0 items-center px-2">
    <SidebarToggle /><UiButton v-if="parent" :to="parent.to" variant="ghost" size="sm" :icon="ChevronLeft">{{
      parent.label
    }}</UiButton>
  </div>
  <div class="relative min-h-0 flex-1 overflow-y-auto px-4 [scrollbar-gutter:stable_both-edges] sm:px-8">
    <div class="mx-auto pt-1 pb-16" :class="wide ? 'max-w-5xl' : 'max-w-3xl'">
      <div class="flex items-center justify-between gap-4">
        <div v-if="$slots.mark" class="-mr-1 flex"><slot name="mark" /></div>
        <h1 class="min-w-0 flex-1 truncate text-2xl leading-10 font-semibold tracking-tight">{{ title }}</h1>
        <div class="flex items-center gap-2"><slot name="actions" /></div>
      </div>
      <p v-if="description" class="mt-1 text-sm wrap-anywhere text-secondary">{{ description }}</p>
      <div class="mt-8 flex flex-col gap-10"><slot /></div>
    </div>
  </div>
</template>
