<script setup lang="ts">
import { tones, type Tone } from './tones'

const { tone = 'neutral' } = defineProps<{ tone?: Tone }>()
</script>

<template>
  <span
    class="inline-flex h-5 shrink-0 items-center gap-1 rounded-sm px-1.5 text-xs font-medium whitespace-nowrap"
    :class="tones[tone]"
  >
    <slot />
  </span>
</template>
