<script setup lang="ts">
import type { Part } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'

defineProps<{ part: Part; isGrowing: boolean }>()
</script>

<template>
  <MarkdownText :text="part.text" :is-growing data-part="text" dir="auto" />
</template>
