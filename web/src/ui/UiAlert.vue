<script setup lang="ts">
import { CircleAlert, CircleCheck, Info } from '@lucide/vue'
import { tones, type Tone } from './tones'

const { tone = 'danger' } = defineProps<{ tone?: Tone }>()

const icons = { neutral: Info, info: Info, success: CircleCheck, warning: CircleAlert, danger: CircleAlert }
</script>

<template>
  <div
    :role="tone === 'danger' ? 'alert' : 'status'"
    class="flex gap-2.5 rounded-md px-3 py-2.5 text-sm"
    :class="tones[tone]"
  >
    <component :is="icons[tone]" class="mt-0.5 size-4 shrink-0" aria-hidden="true" />
    <div class="min-w-0 flex-1 wrap-anywhere"><slot /></div>
  </div>
</template>
