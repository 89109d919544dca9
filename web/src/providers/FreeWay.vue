<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ icon: Component; title: string; description: string }>()
</script>

<template>
  <li class="flex flex-col rounded-xl border bg-raised p-4 shadow-sm">
    <h3 class="flex items-center gap-2 text-sm font-semibold">
      <component :is="icon" class="size-4.5 shrink-0 text-accent" aria-hidden="true" />
      {{ title }}
    </h3>
    <p class="mt-2 mb-4 flex-1 text-sm text-secondary">{{ description }}</p>
    <slot />
  </li>
</template>
