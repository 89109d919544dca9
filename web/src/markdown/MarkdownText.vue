<script setup lang="ts">
import { loadMarkdown, MarkdownBlocks } from './load'

defineProps<{ text: string; isGrowing?: boolean }>()

void loadMarkdown()
</script>

<template>
  <component :is="MarkdownBlocks" v-if="MarkdownBlocks" :text :is-growing />
  <div v-else class="leading-[1.7] wrap-anywhere whitespace-pre-wrap">{{ text }}</div>
</template>
