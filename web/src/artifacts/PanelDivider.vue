<script setup lang="ts">
import { ref, useTemplateRef } from 'vue'
import { t } from './text'

const MIN = 30
const MAX = 75
const STEP = 5

/** The panel's part of the width, in percent. */
const share = defineModel<number>({ required: true })
const handle = useTemplateRef('handle')
const isDragging = ref(false)

const resize = (to: number) => (share.value = Math.min(MAX, Math.max(MIN, to)))

function drag({ clientX }: PointerEvent) {
  const whole = handle.value?.closest('main')?.getBoundingClientRect()
  if (isDragging.value && whole) resize((100 * (whole.right - clientX)) / whole.width)
}

function press(event: KeyboardEvent) {
  const to = { ArrowLeft: share.value + STEP, ArrowRight: share.value - STEP, Home: MIN, End: MAX }[event.key]
  if (to === undefined) return
  event.preventDefault()
  resize(to)
}
</script>

<template>
  <div
    ref="handle"
    role="separator"
    tabindex="0"
    aria-orientation="vertical"
    :aria-label="t('resize')"
    :aria-valuenow="Math.round(share)"
    :aria-valuemin="MIN"
    :aria-valuemax="MAX"
    class="group absolute inset-y-0 -left-0.5 z-20 w-2 cursor-col-resize touch-none outline-none select-none"
    @pointerdown="(handle?.setPointerCapture($event.pointerId), (isDragging = true))"
    @pointermove="drag"
    @lostpointercapture="isDragging = false"
    @keydown="press"
  >
    <div class="ml-px h-full w-0.5 transition-colors group-hover:bg-accent group-focus-visible:bg-accent" />
    <!-- A frame under the pointer would take its moves. -->
    <div v-if="isDragging" class="fixed inset-0" />
  </div>
</template>
