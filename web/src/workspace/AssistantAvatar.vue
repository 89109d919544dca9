<script setup lang="ts">
import { computed } from 'vue'

const { assistant, size = 'md' } = defineProps<{
  assistant: { name: string; avatar?: string }
  size?: 'sm' | 'md' | 'lg'
}>()

const sizes = { sm: 'size-5 text-xs', md: 'size-9 text-lg', lg: 'size-16 text-3xl' }
const initial = computed(() => [...assistant.name.trim()][0]?.toUpperCase())
</script>

<template>
  <span
    aria-hidden="true"
    class="inline-flex shrink-0 items-center justify-center overflow-hidden rounded-full leading-none font-medium select-none"
    :class="[sizes[size], assistant.avatar ? 'bg-tertiary text-primary' : 'bg-info text-info']"
  >
    <img v-if="assistant.avatar?.startsWith('data:')" :src="assistant.avatar" alt="" class="size-full object-cover" />
    <template v-else>{{ assistant.avatar || initial }}</template>
  </span>
</template>
