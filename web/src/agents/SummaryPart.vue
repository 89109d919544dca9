<script setup lang="ts">
import { FoldVertical } from '@lucide/vue'
import type { Part } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'
import UiFold from '@/ui/UiFold.vue'
import { t } from './text'

defineProps<{ part: Part; isGrowing: boolean }>()
</script>

<template>
  <UiFold data-part="summary">
    <template #line><FoldVertical class="size-3.5 shrink-0" aria-hidden="true" />{{ t('summary.mark') }}</template>
    <p class="mb-2 text-xs text-tertiary">{{ t('summary.hint') }}</p>
    <MarkdownText :text="part.text" dir="auto" class="text-secondary" />
  </UiFold>
</template>
