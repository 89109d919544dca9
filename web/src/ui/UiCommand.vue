<script setup lang="ts">
import UiCopyButton from './UiCopyButton.vue'

defineProps<{ text: string }>()
</script>

<template>
  <div class="flex items-center gap-2 rounded-md bg-ghost py-0.5 pr-0.5 pl-3">
    <code class="min-w-0 flex-1 py-1.5 text-left text-[0.8125rem] wrap-anywhere text-primary">{{ text }}</code>
    <UiCopyButton :text />
  </div>
</template>
