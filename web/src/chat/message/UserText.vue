<script setup lang="ts">
import { computed, ref } from 'vue'
import { t } from '../text'

/** What shows of a long message, such as a pasted file: at most 16 lines and 1,500 characters. */
const OPENING = /^.{0,1500}/su
const OPENING_LINES = 16

const { text } = defineProps<{ text: string }>()

const isOpen = ref(false)
const opening = computed(() => OPENING.exec(text)?.[0].split('\n', OPENING_LINES).join('\n') ?? '')
// Folding is worth a click only where it hides a good part.
const isLong = computed(() => text.length > opening.value.length * 1.5)
</script>

<template>
  <div class="max-w-[85%] rounded-2xl bg-tertiary px-4 py-2.5">
    <div
      data-part="text"
      dir="auto"
      class="leading-relaxed wrap-anywhere whitespace-pre-wrap"
      v-text="isLong && !isOpen ? `${opening} …` : text"
    />
    <button
      v-if="isLong"
      type="button"
      data-unfolds
      :aria-expanded="isOpen"
      class="mt-1 h-7 rounded-sm text-sm font-medium text-secondary hover:text-primary"
      @click="isOpen = !isOpen"
    >
      {{ t(isOpen ? 'message.showLess' : 'message.showAll') }}
    </button>
  </div>
</template>
