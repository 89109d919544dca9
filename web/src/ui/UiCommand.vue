<script setup lang="ts">
import UiCopyButton from './UiCopyButton.vue'

defineProps<{ text: string }>()
</script>

<template>
  <div class="flex items-start gap-2 rounded-md bg-ghost py-0.5 pr-0.5 pl-3">
    <code class="min-w-0 flex-1 py-1.5 text-left text-[0.8125rem] wrap-anywhere whitespace-pre-wrap text-primary">{{
      text
    }}</code>
    <UiCopyButton :text />
  </div>
</template>
