<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ icon: Component; title: string; details: string[] }>()
</script>

<template>
  <li class="flex items-center gap-3 p-3">
    <span class="grid size-9 shrink-0 place-items-center rounded-md bg-ghost text-secondary">
      <component :is="icon" class="size-4.5" aria-hidden="true" />
    </span>
    <div class="min-w-0 flex-1">
      <p class="flex flex-wrap items-center gap-x-2 text-sm font-medium">
        <span class="truncate">{{ title }}</span>
        <slot name="badge" />
      </p>
      <p class="mt-0.5 text-xs wrap-anywhere text-tertiary">{{ details.join(' · ') }}</p>
    </div>
    <div class="flex shrink-0"><slot /></div>
  </li>
</template>
