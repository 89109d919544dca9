<script setup lang="ts">
import { computed } from 'vue'

const { name } = defineProps<{ name: string }>()

const initials = computed(() => {
  const letters = name.match(/(?<=^|\s)[\p{L}\p{N}]/gu) ?? []
  return [letters[0], letters.slice(1).at(-1)].join('').toUpperCase()
})
</script>

<template>
  <span
    aria-hidden="true"
    class="inline-flex size-8 shrink-0 items-center justify-center rounded-full bg-accent text-xs font-semibold text-inverse select-none"
  >
    {{ initials }}
  </span>
</template>
