<script setup lang="ts">
import type { Part } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'
import UiFold from '@/ui/UiFold.vue'
import { t } from '../text'

defineProps<{ part: Part; isGrowing: boolean }>()
</script>

<template>
  <UiFold data-part="reasoning">
    <template #line>{{ t(isGrowing ? 'message.thinking' : 'message.reasoning') }}</template>
    <MarkdownText :text="part.text" :is-growing dir="auto" class="text-secondary" />
  </UiFold>
</template>
