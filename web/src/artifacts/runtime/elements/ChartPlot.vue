<script setup lang="ts">
import { computed, onMounted, onUnmounted, ref, useTemplateRef } from 'vue'
import { formatted } from './data'
import { colourOf, runsOf, spansOf, ticksFor, type Series } from './scale'

/** About how wide a character of an axis is, and the room above and below the plot. */
const CHARACTER = 6.5
const TOP = 8
const BOTTOM = 22

const {
  type,
  labels,
  series,
  format = 'number',
  height = 200,
  stacked,
} = defineProps<{
  type?: string
  labels: string[]
  series: Series[]
  format?: string
  height?: number
  stacked?: boolean
}>()

const root = useTemplateRef('root')
const width = ref(0)
const observer = new ResizeObserver(([entry]) => (width.value = entry?.contentRect.width ?? 0))
onMounted(() => root.value && observer.observe(root.value))
onUnmounted(() => observer.disconnect())

const hasBars = computed(() => type !== 'line' && type !== 'area')
const spans = computed(() =>
  spansOf(
    series.map(({ values }) => values),
    stacked,
  ),
)
const ticks = computed(() =>
  ticksFor(spans.value.flat().map((span) => span?.[1] ?? 0)).map((value) => ({
    value,
    text: formatted(value, Math.abs(value) >= 1e6 ? 'compact' : format),
  })),
)
const left = computed(() => Math.max(...ticks.value.map(({ text }) => text.length)) * CHARACTER + 10)
/** The width that each label has. */
const band = computed(() => Math.max(1, width.value - left.value) / labels.length)

const x = (i: number) => left.value + (i + 0.5) * band.value
function y(value: number): number {
  const [low = 0, high = 1] = [ticks.value[0]?.value, ticks.value.at(-1)?.value]
  return TOP + ((high - value) / (high - low)) * (height - TOP - BOTTOM)
}

/** A few labels are cut to fit their bars. Of many, only some show. */
const axis = computed(() => {
  const longest = labels.reduce((most, { length }) => Math.max(most, length), 1)
  const needed = Math.min(longest, hasBars.value && labels.length <= 12 ? 4 : 12) * CHARACTER + (hasBars.value ? 4 : 20)
  const every = Math.ceil(needed / band.value)
  const room = Math.max(2, Math.floor((every * band.value) / CHARACTER))
  return labels.flatMap((label, i) => {
    const text = label.length > room ? `${label.slice(0, room - 1)}…` : label
    return i % every || x(i) + (text.length * CHARACTER) / 2 > width.value + 4 ? [] : { text, x: x(i) }
  })
})

const bars = computed(() => {
  const sideBySide = stacked ? 1 : series.length
  const each = Math.min(44, (band.value * 0.7) / sideBySide)
  return spans.value.flatMap((own, s) =>
    own.flatMap((span, i) => {
      if (!span) return []
      const [from, to] = [y(span[0]), y(span[1])]
      const start = x(i) + ((stacked ? 0 : s) - sideBySide / 2) * each
      return { x: start, y: Math.min(from, to), width: each * 0.94, height: Math.abs(from - to), fill: colourOf(s) }
    }),
  )
})

const lines = computed(() =>
  spans.value.flatMap((own, s) =>
    runsOf(own.map((span, i) => span && { top: `${x(i)},${y(span[1])}`, base: `${x(i)},${y(span[0])}` })).map((run) => {
      const top = run.map((point) => point.top).join(' ')
      // The line ends with a step of no length, which draws a lone point as a dot.
      return {
        line: `M${top}h0`,
        area: `M${top} ${run
          .map((point) => point.base)
          .reverse()
          .join(' ')}Z`,
        colour: colourOf(s),
      }
    }),
  ),
)

const pointed = ref<number>()
function point({ clientX }: PointerEvent) {
  const index = Math.floor((clientX - (root.value?.getBoundingClientRect().left ?? 0) - left.value) / band.value)
  pointed.value = index in labels ? index : undefined
}
</script>

<template>
  <div ref="root" class="plot" @pointermove="point" @pointerdown="point" @pointerleave="pointed = undefined">
    <svg width="100%" :height>
      <template v-if="width">
        <g v-for="{ value, text } in ticks" :key="value">
          <line :x1="left" :x2="width" :y1="y(value)" :y2="y(value)" :class="{ zero: value === 0 }" />
          <text :x="left - 8" :y="y(value) + 4" text-anchor="end">{{ text }}</text>
        </g>
        <text v-for="(label, i) in axis" :key="i" :x="label.x" :y="height - 4" text-anchor="middle">
          {{ label.text }}
        </text>
        <rect
          v-if="pointed !== undefined"
          class="pointed"
          :x="x(pointed) - band / 2"
          :y="TOP"
          :width="band"
          :height="height - TOP - BOTTOM"
        />
        <template v-if="hasBars"><rect v-for="(bar, i) in bars" :key="i" v-bind="bar" rx="2" /></template>
        <g v-for="({ line, area, colour }, i) in lines" v-else :key="i">
          <path v-if="type === 'area'" :d="area" :fill="colour" opacity="0.14" />
          <path :d="line" :stroke="colour" class="line" />
        </g>
      </template>
    </svg>
    <div
      v-if="pointed !== undefined"
      class="tip"
      :style="x(pointed) < width / 2 ? { left: `${x(pointed) + 12}px` } : { right: `${width - x(pointed) + 12}px` }"
    >
      <p class="quiet">{{ labels[pointed] }}</p>
      <p v-for="({ name, values }, s) in series" :key="s" class="entry">
        <i :style="{ background: colourOf(s) }" />{{ name }}<b>{{ formatted(values[pointed], format) || '–' }}</b>
      </p>
    </div>
    <div v-if="series.length > 1" class="legend quiet">
      <p v-for="({ name }, s) in series" :key="s" class="entry"><i :style="{ background: colourOf(s) }" />{{ name }}</p>
    </div>
  </div>
</template>

<style>
.plot {
  position: relative;

  svg {
    display: block;
    overflow: visible;
  }

  text {
    fill: var(--color-text-tertiary);
    font-size: 11px;
  }

  line {
    stroke: var(--color-border-tertiary);
    shape-rendering: crispEdges;
  }

  .zero {
    stroke: var(--color-border-primary);
  }
}

.line {
  fill: none;
  stroke-width: 2;
  stroke-linecap: round;
  stroke-linejoin: round;
}

.pointed {
  fill: var(--color-background-ghost);
}

.tip {
  position: absolute;
  top: 0.5rem;
  padding: 0.375rem 0.625rem;
  border-radius: var(--border-radius-md);
  background: var(--surface-raised);
  box-shadow: var(--shadow-hairline), var(--shadow-md);
  font-size: var(--font-text-xs-size);
  white-space: nowrap;
  pointer-events: none;
}

.legend {
  display: flex;
  flex-wrap: wrap;
  justify-content: center;
  gap: 0.25rem 1rem;
  margin-top: 0.5rem;
}
</style>
