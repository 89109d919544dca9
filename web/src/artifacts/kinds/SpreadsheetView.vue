<script setup lang="ts">
import { ArrowDown, ArrowUp } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import type { Artifact, ArtifactVersion } from '@/api/types'
import { language } from '@/i18n'
import { formatNumber } from '@/i18n/format'
import { isNumeric, nextOrder, sorted, textOf, type Order } from '../sorting'
import { t } from '../text'

// Only the rows around the visible ones are drawn, so all have one height.
const ROW_HEIGHT = 36
const DRAWN = 120
const STRIDE = 20

const { version } = defineProps<{ artifact: Artifact; version: ArtifactVersion }>()

const order = ref<Order>()
const first = ref(0)
const rows = computed(() => version.rows?.slice(1) ?? [])

const columns = computed(() =>
  (version.rows?.[0] ?? []).map((head, i) => {
    const cells = rows.value.map((row) => row[i])
    const numbers = cells.filter((cell) => typeof cell === 'number')
    const decimals = numbers.reduce((most, n) => Math.max(most, String(n).split('.')[1]?.length ?? 0), 0)
    // A column of small whole numbers may hold years or postcodes, which take no separator.
    const useGrouping = decimals > 0 || numbers.some((n) => Math.abs(n) >= 100_000)
    const digits = { minimumFractionDigits: Math.min(decimals, 2), maximumFractionDigits: 15 }
    const format = new Intl.NumberFormat(language.value, { useGrouping, ...digits })
    const longest = cells.reduce<number>((most, cell) => Math.max(most, textOf(cell).length), textOf(head).length + 2)
    return {
      label: textOf(head),
      isNumber: isNumeric(cells),
      width: Math.min(longest + 3, 48) * 8 + 20,
      write: (cell: unknown) => (typeof cell === 'number' ? format.format(cell) : textOf(cell)),
    }
  }),
)
const ordered = computed(() => sorted(rows.value, order.value, (row, i) => row[i], language.value))
const drawn = computed(() => ordered.value.slice(first.value, first.value + DRAWN))
const gutter = computed(() => String(rows.value.length).length * 8 + 28)
const width = computed(() => columns.value.reduce((sum, column) => sum + column.width, gutter.value))

function follow({ target }: Event) {
  first.value = Math.max(0, Math.floor((target as Element).scrollTop / ROW_HEIGHT / STRIDE) - 1) * STRIDE
}

watch(columns, (now, before) => now.length !== before.length && (order.value = undefined))
</script>

<template>
  <div class="flex min-h-0 flex-1 flex-col">
    <div
      tabindex="0"
      class="min-h-0 flex-1 overflow-auto -outline-offset-2 [overflow-anchor:none]"
      @scroll.passive="follow"
    >
      <div :style="{ height: `${(rows.length + 1) * ROW_HEIGHT}px` }">
        <table
          :aria-label="version.title"
          :aria-rowcount="rows.length + 1"
          class="min-w-full table-fixed border-separate border-spacing-0 text-sm"
          :style="{ width: `${width}px` }"
        >
          <thead class="sticky top-0 z-10 bg-secondary">
            <tr aria-rowindex="1" :style="{ height: `${ROW_HEIGHT}px` }">
              <td class="border-b" :style="{ width: `${gutter}px` }" />
              <th
                v-for="(column, i) in columns"
                :key="i"
                scope="col"
                :aria-sort="order?.column === i ? order.direction : undefined"
                class="border-b border-l p-0"
                :style="{ width: `${column.width}px` }"
              >
                <button
                  type="button"
                  :aria-label="column.label ? undefined : t('column', { number: i + 1 })"
                  class="flex h-8.75 w-full items-center gap-1 px-3 font-medium -outline-offset-2 hover:bg-ghost"
                  :class="column.isNumber && 'flex-row-reverse'"
                  @click="order = nextOrder(order, i)"
                >
                  <span class="truncate">{{ column.label }}</span>
                  <component
                    :is="order.direction === 'ascending' ? ArrowUp : ArrowDown"
                    v-if="order?.column === i"
                    class="size-3.5 shrink-0 text-info"
                    aria-hidden="true"
                  />
                </button>
              </th>
            </tr>
          </thead>
          <tbody>
            <tr v-if="first" aria-hidden="true" :style="{ height: `${first * ROW_HEIGHT}px` }" />
            <tr
              v-for="(row, n) in drawn"
              :key="first + n"
              :aria-rowindex="first + n + 2"
              class="hover:bg-ghost"
              :style="{ height: `${ROW_HEIGHT}px` }"
            >
              <th
                scope="row"
                class="border-b border-tertiary bg-secondary text-xs font-normal text-tertiary tabular-nums"
              >
                {{ first + n + 1 }}
              </th>
              <td
                v-for="(column, i) in columns"
                :key="i"
                :title="textOf(row[i]).length > 20 ? textOf(row[i]) : undefined"
                class="truncate border-b border-l border-tertiary px-3"
                :class="column.isNumber && 'text-right tabular-nums'"
              >
                {{ column.write(row[i]) }}
              </td>
            </tr>
          </tbody>
        </table>
      </div>
    </div>
    <p class="border-t border-tertiary px-4 py-2 text-xs text-tertiary">
      {{ t('rows', { count: rows.length, number: formatNumber(rows.length) }) }}
    </p>
  </div>
</template>
