<script setup lang="ts">
import { Square, SquareCheck } from '@lucide/vue'
import { t } from './text'

defineProps<{ done: boolean }>()
</script>

<template>
  <span role="img" :aria-label="t(done ? 'taskDone' : 'taskOpen')" class="absolute top-[0.35em] -left-6">
    <SquareCheck v-if="done" class="size-4 text-accent" />
    <Square v-else class="size-4 text-tertiary" />
  </span>
</template>
