<script lang="ts">
import { shallowRef } from 'vue'
import type Blocks from './MarkdownBlocks.vue'

const MarkdownBlocks = shallowRef<typeof Blocks>()

/** Fetches the parser, which is too heavy for the first page. Text stays plain until it is here. */
export async function loadMarkdown(): Promise<void> {
  MarkdownBlocks.value ??= (await import('./MarkdownBlocks.vue').catch(() => undefined))?.default
}
</script>

<script setup lang="ts">
defineProps<{ text: string; isGrowing?: boolean }>()

void loadMarkdown()
</script>

<template>
  <component :is="MarkdownBlocks" v-if="MarkdownBlocks" :text :is-growing />
  <div v-else class="leading-[1.7] wrap-anywhere whitespace-pre-wrap">{{ text }}</div>
</template>
