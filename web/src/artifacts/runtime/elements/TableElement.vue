<script setup lang="ts">
import { computed, ref, useHost } from 'vue'
import { isNumeric, nextOrder, sorted, textOf, type Order } from '../../sorting'
import { boot } from '../boot'
import { locale } from '../look'
import { isRecord } from '../state'
import { useAction } from './action'
import ActionOutcome from './ActionOutcome.vue'
import { formatted, labelOf, listFrom, rowsOf } from './data'

interface Column {
  key: string
  label?: string
  format?: string
  /** Draws the cells as badges, with a tone for each value. */
  tones?: Record<string, string>
}

const props = defineProps<{
  bind?: string
  data?: unknown
  columns?: unknown
  label?: string
  empty?: string
  /** Gives each row a button, whose action gets the row. */
  action?: string
  actionLabel?: string
}>()

const order = ref<Order>()
const running = useAction(useHost())
const rows = computed(() => rowsOf(props))

const heads = computed(() => {
  const given = listFrom(props.columns, 'columns')
  return (given.length ? given : [...new Set(rows.value.flatMap((row) => Object.keys(row)))]).map((each) => {
    const column = (isRecord(each) ? each : { key: textOf(each) }) as unknown as Column
    const isNumber = !column.format?.startsWith('date') && isNumeric(rows.value.map((row) => row[column.key]))
    return { ...column, label: column.label ?? labelOf(column.key), isNumber }
  })
})
const shown = computed(() => sorted(rows.value, order.value, (row, i) => row[heads.value[i]?.key ?? ''], locale.value))
</script>

<template>
  <div v-if="rows.length" class="scroll" role="group" :aria-label="label" tabindex="0">
    <table>
      <thead>
        <tr>
          <th
            v-for="(head, i) in heads"
            :key="i"
            :class="{ number: head.isNumber }"
            :aria-sort="order?.column === i ? order.direction : undefined"
          >
            <button type="button" @click="order = nextOrder(order, i)">{{ head.label }}</button>
          </th>
          <td v-if="action" />
        </tr>
      </thead>
      <tbody>
        <tr v-for="(row, n) in shown" :key="n">
          <td v-for="({ key, format, tones, isNumber }, i) in heads" :key="i" :class="{ number: isNumber }">
            <span v-if="tones && textOf(row[key])" class="badge" :data-tone="tones[textOf(row[key])] ?? ''">
              {{ formatted(row[key], format) }}
            </span>
            <template v-else>{{ formatted(row[key], format) }}</template>
          </td>
          <td v-if="action" class="number">
            <button type="button" :aria-disabled="running.busy" @click="running.run(action, row)">
              {{ actionLabel ?? labelOf(action) }}<span class="unseen">: {{ textOf(row[heads[0]?.key ?? '']) }}</span>
            </button>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
  <p v-else class="empty">{{ empty ?? boot.words.empty }}</p>
  <ActionOutcome :outcome="running.outcome" />
</template>

<style>
.scroll {
  position: relative;
  overflow-x: auto;
}

table {
  width: 100%;
  border-collapse: collapse;
}

th,
td {
  padding: 0.5rem 0.625rem;
  text-align: start;

  &:first-child {
    padding-inline-start: 0;
  }

  &:last-child {
    padding-inline-end: 0;
  }
}

tbody tr {
  border-top: 1px solid var(--color-border-secondary);
}

.number {
  font-variant-numeric: tabular-nums;
  text-align: end;
  white-space: nowrap;
}

button {
  min-height: 1.5rem;
  padding: 0;
  border: 0;
  border-radius: var(--border-radius-xs);
  background: none;
  color: var(--color-text-info);
  font-weight: var(--font-weight-medium);
  white-space: nowrap;
  outline-offset: -2px;
}

th {
  padding-block: 0.25rem;

  button {
    color: var(--color-text-tertiary);
    font-size: var(--font-text-xs-size);
  }

  &[aria-sort] button,
  button:hover {
    color: var(--color-text-primary);
  }

  &[aria-sort='ascending'] button::after {
    content: ' ▴' / '';
  }

  &[aria-sort='descending'] button::after {
    content: ' ▾' / '';
  }
}
</style>
