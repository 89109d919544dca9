<script setup lang="ts">
import { Bot, Folder, MessageSquare, TextQuote } from '@lucide/vue'
import type { SearchHit } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import HighlightedText from './HighlightedText.vue'
import { t } from './text'

defineProps<{ hit: SearchHit }>()

const icons = { project: Folder, assistant: Bot, conversation: MessageSquare, message: TextQuote }
</script>

<template>
  <component :is="icons[hit.type]" class="mt-0.5 size-4 shrink-0 text-tertiary" aria-hidden="true" />
  <div class="min-w-0 flex-1">
    <div class="flex items-baseline justify-between gap-3">
      <HighlightedText :text="hit.title || t('untitled')" :highlights="hit.title_highlights" class="truncate" />
      <time :datetime="hit.at" class="shrink-0 text-xs text-tertiary">{{ formatAgo(hit.at) }}</time>
    </div>
    <p v-if="hit.snippet" class="mt-0.5 line-clamp-2 wrap-anywhere text-secondary">
      <span v-if="hit.role === 'user'" class="text-tertiary">{{ `${t('you')} ` }}</span>
      <HighlightedText :text="hit.snippet" :highlights="hit.snippet_highlights" />
    </p>
  </div>
</template>
