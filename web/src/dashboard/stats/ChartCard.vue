<script setup lang="ts">
import { computed, ref, useId, watch } from 'vue'
import type { Stats } from '@/api/types'
import { language } from '@/i18n'
import type { Chart } from './figures'

const { chart, stats } = defineProps<{ chart: Chart; stats: Stats }>()
const id = useId()

const values = computed(() => stats.series.map(chart.value))
const highest = computed(() => Math.max(...values.value.map((value) => value ?? 0)) || 1)
const last = computed(() => values.value.length - 1)

/** The bar that is pointed at, whose figures then stand in for the totals. */
const chosen = ref<number>()
watch(last, () => (chosen.value = undefined))
const shown = computed(() => stats.series[chosen.value ?? -1] ?? stats.total)
const figure = computed(() => {
  const value = chart.value(shown.value)
  return value === null ? '–' : chart.format(value)
})

function when(index: number) {
  const hour = stats.step === 'hour' ? ({ hour: 'numeric' } as const) : {}
  const start = new Date(stats.series[index]?.start ?? stats.total.start)
  return start.toLocaleString(language.value, { day: 'numeric', month: 'short', timeZone: 'UTC', ...hour })
}

function point({ clientX, currentTarget }: PointerEvent) {
  const { left, width } = (currentTarget as HTMLElement).getBoundingClientRect()
  chosen.value = Math.max(0, Math.min(last.value, Math.floor(((clientX - left) / width) * values.value.length)))
}
</script>

<template>
  <section :aria-labelledby="id" class="min-w-0 rounded-lg border p-4">
    <h2 :id class="truncate text-sm text-secondary">{{ chart.title }}</h2>
    <p class="mt-1 text-2xl font-semibold tracking-tight tabular-nums">{{ figure }}</p>
    <p class="h-4 truncate text-xs text-tertiary">{{ chart.note?.(shown) }}</p>
    <div
      class="relative mt-3 rounded-xs has-focus-visible:outline-2 has-focus-visible:outline-offset-2"
      @pointermove="point"
      @pointerdown="point"
      @pointerleave="$event.pointerType === 'mouse' && (chosen = undefined)"
    >
      <svg
        :viewBox="`0 0 ${values.length} 100`"
        preserveAspectRatio="none"
        class="h-16 w-full border-b"
        :class="chart.danger ? 'fill-(--color-text-danger)' : 'fill-accent'"
        aria-hidden="true"
      >
        <template v-for="(value, index) in values" :key="index">
          <rect
            v-if="value"
            :x="index + 0.12"
            :y="98 - (value / highest) * 98"
            width="0.76"
            height="100"
            :opacity="chosen === undefined || chosen === index ? 1 : 0.35"
          />
        </template>
      </svg>
      <!-- A slider lets the keyboard and screen readers walk the bars. -->
      <input
        type="range"
        class="sr-only"
        :max="last"
        :value="chosen ?? last"
        :aria-labelledby="id"
        :aria-valuetext="`${when(chosen ?? last)}: ${figure}`"
        @focus="chosen = last"
        @input="chosen = ($event.target as HTMLInputElement).valueAsNumber"
        @blur="chosen = undefined"
      />
    </div>
    <p class="mt-1.5 flex justify-between text-xs text-tertiary">
      <span v-if="chosen !== undefined" class="mx-auto text-primary">{{ when(chosen) }}</span>
      <template v-else>
        <span>{{ when(0) }}</span>
        <span>{{ when(last) }}</span>
      </template>
    </p>
  </section>
</template>
