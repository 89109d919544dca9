<script setup lang="ts">
import { CircleAlert, Info } from '@lucide/vue'

defineProps<{ name?: string; isError?: boolean }>()
</script>

<template>
  <p class="mt-1.5 flex gap-1.5 text-xs" :class="isError ? 'text-danger' : 'text-secondary'">
    <component :is="isError ? CircleAlert : Info" class="mt-px size-3.5 shrink-0" aria-hidden="true" />
    <span class="min-w-0 wrap-anywhere">
      <bdi v-if="name" class="font-medium">{{ `${name}: ` }}</bdi>
      <slot />
    </span>
  </p>
</template>
