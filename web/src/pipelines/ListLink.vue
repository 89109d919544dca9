<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import type { Component } from 'vue'

defineProps<{ to: string; icon: Component; title: string; details: string }>()
</script>

<template>
  <li class="overflow-hidden first:rounded-t-lg last:rounded-b-lg">
    <RouterLink
      :to
      class="flex items-center gap-3 px-4 py-3 transition-colors hover:bg-ghost focus-visible:rounded-lg focus-visible:-outline-offset-2"
    >
      <span
        class="flex size-9 shrink-0 items-center justify-center rounded-md bg-tertiary text-secondary max-sm:hidden"
      >
        <component :is="icon" class="size-4.5" aria-hidden="true" />
      </span>
      <span class="min-w-0 flex-1">
        <span class="block truncate text-sm font-medium">{{ title }}</span>
        <span class="mt-0.5 block truncate text-xs text-tertiary">{{ details }}</span>
      </span>
      <slot />
      <ChevronRight class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
    </RouterLink>
  </li>
</template>
