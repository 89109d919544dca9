<script setup lang="ts">
import { computed } from 'vue'
import type { SearchHit } from '@/api/types'

const { text, highlights } = defineProps<{ text: string; highlights: SearchHit['title_highlights'] }>()

/** Every second piece is a match. */
const pieces = computed(() => {
  const cuts = [0, ...highlights.flatMap(({ start, end }) => [start, end])]
  return cuts.map((cut, index) => text.slice(cut, cuts[index + 1]))
})
</script>

<template>
  <span dir="auto">
    <template v-for="(piece, index) in pieces" :key="index">
      <mark v-if="index % 2" class="rounded-xs bg-info font-semibold text-info">{{ piece }}</mark>
      <template v-else>{{ piece }}</template>
    </template>
  </span>
</template>
