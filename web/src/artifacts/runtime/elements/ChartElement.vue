<script setup lang="ts">
import { computed } from 'vue'
import { numberIn, textOf } from '../../sorting'
import { boot } from '../boot'
import { report } from '../errors'
import ChartDonut from './ChartDonut.vue'
import ChartPlot from './ChartPlot.vue'
import { formatted, labelOf, listFrom, rowsOf } from './data'
import type { Series } from './scale'

const props = defineProps<{
  /** bar, line, area or donut. */
  type?: string
  bind?: string
  data?: unknown
  /** The key of the labels, and those of the values. Left out, they are the first, and all others that hold numbers. */
  x?: string
  y?: unknown
  label?: string
  format?: string
  height?: number
  stacked?: boolean
}>()

const rows = computed(() => rowsOf(props))
const keys = computed(() => [...new Set(rows.value.flatMap((row) => Object.keys(row)))])
const hasNumbers = (key: string) => rows.value.some((row) => numberIn(row[key]) !== undefined)
const labelKey = computed(() => props.x ?? keys.value.find((key) => !hasNumbers(key)) ?? keys.value[0] ?? '')
const labels = computed(() => rows.value.map((row) => textOf(row[labelKey.value])))

const series = computed<Series[]>(() => {
  const given = listFrom(props.y, 'y').map(textOf)
  const unknown = rows.value.length > 0 && [labelKey.value, ...given].find((key) => !keys.value.includes(key))
  if (unknown) report(`<ui-chart> finds no key "${unknown}" in its rows, which have: ${keys.value.join(', ')}.`)
  const chosen = given.length ? given : keys.value.filter((key) => key !== labelKey.value && hasNumbers(key))
  return chosen.map((key) => ({
    name: key.includes('-') ? key : labelOf(key),
    values: rows.value.map((row) => numberIn(row[key])),
  }))
})
</script>

<template>
  <p v-if="!rows.length || !series[0]" class="empty">{{ boot.words.empty }}</p>
  <figure v-else>
    <div aria-hidden="true">
      <ChartDonut v-if="type === 'donut' || type === 'pie'" :labels :values="series[0].values" :format :height />
      <ChartPlot v-else :type :labels :series :format :height :stacked />
    </div>
    <div class="unseen">
      <table :aria-label="label">
        <tbody>
          <tr>
            <th>{{ labelOf(labelKey) }}</th>
            <th v-for="{ name } in series" :key="name">{{ name }}</th>
          </tr>
          <tr v-for="(text, i) in labels" :key="i">
            <td>{{ text }}</td>
            <td v-for="{ name, values } in series" :key="name">{{ formatted(values[i], format ?? 'number') }}</td>
          </tr>
        </tbody>
      </table>
    </div>
  </figure>
</template>

<style>
figure {
  position: relative;
}

i {
  flex: none;
  width: 0.5rem;
  height: 0.5rem;
  border-radius: 50%;
}

.entry {
  display: flex;
  align-items: center;
  gap: 0.375rem;

  b {
    margin-inline-start: auto;
    padding-inline-start: 0.75rem;
    font-weight: var(--font-weight-medium);
    font-variant-numeric: tabular-nums;
  }
}
</style>
