<script setup lang="ts">
import { t } from '../text'
import type { RowDiff, SheetDiff } from '../types'
import DiffValue from './DiffValue.vue'

/** `shown` are the indexes of the columns to draw. */
const { sheet } = defineProps<{ sheet: SheetDiff; rows: RowDiff[]; shown: number[] }>()

const signs = { added: '+', removed: '−', changed: '' }

function heading(index: number) {
  const { name = '', was = name, change } = sheet.columns[index] ?? {}
  return {
    before: change === 'added' ? '' : was,
    after: change === 'removed' ? '' : name,
    changed: change !== 'same',
  }
}
</script>

<template>
  <div
    role="group"
    tabindex="0"
    :aria-label="t('changes.label', { name: sheet.name })"
    class="relative max-h-96 overflow-auto border-t -outline-offset-2"
  >
    <table class="w-full border-separate border-spacing-0 text-left text-[0.8125rem]">
      <thead>
        <tr class="*:sticky *:top-0 *:z-10 *:bg-secondary *:px-3 *:py-1.5 *:font-medium *:whitespace-nowrap">
          <th scope="col" class="w-0 text-right text-tertiary">{{ t('changes.row') }}</th>
          <th v-for="index in shown" :key="index" scope="col">
            <span class="mr-1.5 font-normal text-tertiary">{{ sheet.columns[index]?.letter }}</span>
            <DiffValue :cell="heading(index)" />
          </th>
        </tr>
      </thead>
      <tbody>
        <tr v-for="row in rows" :key="`${row.change} ${row.number}`" class="align-top *:border-t *:px-3 *:py-1.5">
          <th scope="row" class="text-right font-normal whitespace-nowrap text-tertiary tabular-nums">
            <span aria-hidden="true">{{ signs[row.change] }}</span> {{ row.number }}
            <span v-if="row.change !== 'changed'" class="sr-only">{{ t(`changes.${row.change}`) }}</span>
          </th>
          <td v-for="index in shown" :key="index">
            <div class="w-max max-w-64 wrap-anywhere whitespace-pre-wrap"><DiffValue :cell="row.cells[index]" /></div>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
