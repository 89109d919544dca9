<script setup lang="ts">
import type { Component } from 'vue'
import UiAvatar from './UiAvatar.vue'

// An icon stands in for the avatar of someone who has yet to join.
defineProps<{ name: string; detail: string; icon?: Component }>()
</script>

<template>
  <li class="flex flex-wrap items-center gap-x-3 gap-y-2 py-3 pr-3 pl-4">
    <span v-if="icon" class="flex size-8 shrink-0 items-center justify-center rounded-full bg-tertiary text-secondary">
      <component :is="icon" class="size-4" aria-hidden="true" />
    </span>
    <UiAvatar v-else :name />
    <div class="min-w-0 flex-1 basis-40">
      <p class="flex flex-wrap items-center gap-x-2 gap-y-0.5 text-sm font-medium">
        <span class="min-w-0 wrap-anywhere">{{ name }}</span>
        <slot name="badges" />
      </p>
      <p class="mt-0.5 text-xs wrap-anywhere text-tertiary">{{ detail }}</p>
    </div>
    <div class="ml-auto flex items-center gap-1.5"><slot /></div>
  </li>
</template>
