<script setup lang="ts">
import type { Component } from 'vue'

defineProps<{ to: string; icon: Component }>()
</script>

<template>
  <RouterLink
    :to
    class="flex h-9 items-center gap-2.5 rounded-md px-2.5 text-sm transition-colors hover:bg-ghost focus-visible:-outline-offset-2 max-md:h-10"
    :class="{ 'bg-tertiary font-medium': to !== '/' && $route.path.startsWith(to) }"
  >
    <component :is="icon" class="size-4 shrink-0 text-secondary" aria-hidden="true" />
    <span class="truncate"><slot /></span>
    <slot name="end" />
  </RouterLink>
</template>
