<script setup lang="ts">
import { computed, h } from 'vue'
import { createSplitter, type Block } from './blocks'
import './markdown.css'
import { toNodes } from './nodes'

const { text, isGrowing } = defineProps<{ text: string; isGrowing?: boolean }>()

const split = createSplitter()
const blocks = computed(() => split(text, !isGrowing))

// A component per block, so that Vue skips the ones that stayed the same.
const MarkdownBlock = ({ block, growing }: { block: Block; growing: boolean }) =>
  block.tokens ? toNodes(block.tokens, growing)[0] : h('p', { class: 'whitespace-pre-wrap' }, block.source)
MarkdownBlock.props = ['block', 'growing']
</script>

<template>
  <div class="markdown">
    <MarkdownBlock
      v-for="(block, index) in blocks"
      :key="index"
      :block
      :growing="isGrowing && index === blocks.length - 1"
    />
  </div>
</template>
