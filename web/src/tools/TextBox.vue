<script setup lang="ts">
import { onMounted, onScopeDispose, ref, useTemplateRef } from 'vue'
import { formatNumber } from '@/i18n/format'
import UiCopyButton from '@/ui/UiCopyButton.vue'
import { t } from './text'

defineProps<{ label: string; text: string }>()
/** The default slot draws the text in another way, and `note` takes a line below it. */
defineSlots<{ default?(): unknown; note?(): unknown }>()

const box = useTemplateRef('box')
const isWhole = ref(false)
// Some systems hide scroll bars, so text below the edge is announced in words.
const overflows = ref(false)

const observer = new ResizeObserver(([entry]) => {
  overflows.value = !!entry && entry.target.scrollHeight > entry.target.clientHeight + 1
})
onMounted(() => box.value && observer.observe(box.value))
onScopeDispose(() => observer.disconnect())
</script>

<template>
  <figure class="min-w-0 rounded-md bg-secondary shadow-hairline">
    <figcaption class="flex items-center pl-3 text-xs text-tertiary">
      <span class="flex-1">{{ label }}</span>
      <UiCopyButton :text />
    </figcaption>
    <div
      ref="box"
      dir="ltr"
      :tabindex="overflows ? 0 : undefined"
      class="overflow-y-auto px-3 pb-2.5 font-mono text-[0.8125rem] wrap-anywhere whitespace-pre-wrap text-primary -outline-offset-2"
      :class="!isWhole && 'max-h-72'"
    >
      <slot>{{ text }}</slot>
    </div>
    <slot name="note" />
    <button
      v-if="overflows || isWhole"
      type="button"
      data-unfolds
      :aria-expanded="isWhole"
      class="h-8 w-full rounded-b-md border-t px-3 text-left text-xs font-medium text-secondary -outline-offset-2 hover:text-primary"
      @click="isWhole = !isWhole"
    >
      {{ isWhole ? t('exact.less') : t('exact.all', { length: formatNumber(text.length) }) }}
    </button>
  </figure>
</template>
