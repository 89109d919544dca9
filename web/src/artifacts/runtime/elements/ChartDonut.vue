<script setup lang="ts">
import { computed } from 'vue'
import { formatted } from './data'
import { colourOf, spansOf } from './scale'

const {
  values,
  format = 'number',
  height = 140,
} = defineProps<{ labels: string[]; values: (number | undefined)[]; format?: string; height?: number }>()

/** In hundredths of the circle. */
const slices = computed(() => {
  const spans = spansOf(
    values.map((value) => [Math.max(0, value ?? 0)]),
    true,
  ).map(([span]) => span ?? ([0, 0] as const))
  const total = spans.at(-1)?.[1] || 1
  return spans.map(([from, to]) => ({ start: (100 * from) / total, length: (100 * (to - from)) / total }))
})
</script>

<template>
  <div class="donut">
    <svg viewBox="-50 -50 100 100" :width="height" :height>
      <circle
        v-for="({ start, length }, i) in slices"
        :key="i"
        r="41"
        pathLength="100"
        :stroke="colourOf(i)"
        :stroke-dasharray="`${length < 100 ? Math.max(0, length - 0.6) : length} 100`"
        :stroke-dashoffset="-start"
      />
    </svg>
    <div>
      <p v-for="(label, i) in labels" :key="i" class="entry">
        <i :style="{ background: colourOf(i) }" />{{ label }}<b>{{ formatted(values[i], format) }}</b>
      </p>
    </div>
  </div>
</template>

<style>
.donut {
  display: flex;
  flex-wrap: wrap;
  align-items: center;
  justify-content: center;
  gap: 0.75rem 1.25rem;

  div {
    flex: 1;
    max-width: 18rem;
    line-height: 1.75;
    white-space: nowrap;
  }

  circle {
    fill: none;
    stroke-width: 16;
    rotate: -90deg;
  }
}
</style>
