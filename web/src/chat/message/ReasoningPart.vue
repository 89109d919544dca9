<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { ref } from 'vue'
import type { Part } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'
import { t } from '../text'

defineProps<{ part: Part; isGrowing: boolean }>()

const isOpen = ref(false)
</script>

<template>
  <div data-part="reasoning" class="text-sm">
    <button
      type="button"
      data-unfolds
      :aria-expanded="isOpen"
      class="flex h-7 items-center gap-1 rounded-sm text-tertiary transition-colors hover:text-primary"
      @click="isOpen = !isOpen"
    >
      {{ t(isGrowing ? 'message.thinking' : 'message.reasoning') }}
      <ChevronRight class="size-3.5 transition-transform" :class="isOpen && 'rotate-90'" aria-hidden="true" />
    </button>
    <MarkdownText v-if="isOpen" :text="part.text" :is-growing dir="auto" class="my-1 border-l-2 pl-4 text-secondary" />
  </div>
</template>
