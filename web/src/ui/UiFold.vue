<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'

/** `line` is the quiet line that always shows, and the default slot what it opens. */
defineSlots<{ line(): unknown; default?(): unknown }>()
const isOpen = defineModel<boolean>('open', { default: false })
</script>

<template>
  <div class="min-w-0 text-sm">
    <button
      type="button"
      data-unfolds
      :aria-expanded="isOpen"
      class="flex min-h-7 max-w-full items-center gap-2 rounded-sm text-left text-tertiary transition-colors hover:text-primary"
      @click="isOpen = !isOpen"
    >
      <slot name="line" />
      <ChevronRight
        class="-ml-1 size-3.5 shrink-0 transition-transform"
        :class="isOpen && 'rotate-90'"
        aria-hidden="true"
      />
    </button>
    <div v-if="isOpen && $slots.default" class="mt-1 mb-2 ml-1.5 border-l-2 pl-3.5"><slot /></div>
  </div>
</template>
