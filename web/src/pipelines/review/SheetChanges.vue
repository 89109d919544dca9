<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue'
import { computed, ref, shallowRef } from 'vue'
import { formatNumber } from '@/i18n/format'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from '../text'
import type { RowDiff, SheetDiff } from '../types'
import { changedColumns, outline } from './diff'
import DiffGrid from './DiffGrid.vue'

const PAGE = 25

const { sheet, fetchRows } = defineProps<{ sheet: SheetDiff; fetchRows: (offset: number) => Promise<RowDiff[]> }>()

const total = sheet.rows_added + sheet.rows_removed + sheet.rows_changed
const known = shallowRef(sheet.rows)
const first = ref(0)
const showsAll = ref(false)

const rows = computed(() => known.value.slice(first.value, first.value + PAGE))
const changed = computed(() => changedColumns(sheet, rows.value))
const hidden = computed(() => sheet.columns.length - changed.value.length)
const range = computed(() => ({
  first: formatNumber(first.value + 1),
  last: formatNumber(first.value + rows.value.length),
  total: formatNumber(total),
}))

const turning = useAction(async (to: number) => {
  if (known.value.length < Math.min(to + PAGE, total)) {
    known.value = [...known.value, ...(await fetchRows(known.value.length))]
  }
  first.value = to
})

async function turn(by: number) {
  const to = first.value + by * PAGE
  if (turning.busy || to < 0 || to >= total) return
  await turning.run(to)
  if (turning.error) toastError(turning.error)
}
</script>

<template>
  <div class="overflow-hidden rounded-lg border text-sm">
    <p class="flex flex-wrap gap-x-3 gap-y-0.5 px-3 py-2 wrap-anywhere">
      <bdi class="font-medium">{{ sheet.name }}</bdi>
      <span class="text-secondary">{{ outline(sheet).join(' · ') }}</span>
    </p>
    <DiffGrid
      v-if="total || sheet.columns.some((column) => column.change !== 'same')"
      :key="first"
      :sheet
      :rows
      :shown="showsAll ? sheet.columns.map((_, index) => index) : changed"
    />
    <div
      v-if="total > PAGE || (total && hidden)"
      class="flex min-h-10 flex-wrap items-center gap-x-1 border-t pr-1 pl-3 text-xs text-tertiary"
    >
      <button v-if="hidden" type="button" class="link min-h-8" @click="showsAll = !showsAll">
        {{ showsAll ? t('changes.fewerColumns') : t('changes.moreColumns', { count: hidden }) }}
      </button>
      <div v-if="total > PAGE" class="ml-auto flex items-center gap-1">
        <UiSpinner v-if="turning.busy" />
        <span role="status" class="tabular-nums">{{ t('changes.range', range) }}</span>
        <!-- Disabling a button would drop the focus at either end. -->
        <UiIconButton
          :icon="ChevronLeft"
          size="sm"
          :label="t('changes.previous')"
          :aria-disabled="first === 0"
          class="aria-disabled:opacity-40"
          @click="turn(-1)"
        />
        <UiIconButton
          :icon="ChevronRight"
          size="sm"
          :label="t('changes.next')"
          :aria-disabled="first + PAGE >= total"
          class="aria-disabled:opacity-40"
          @click="turn(1)"
        />
      </div>
    </div>
  </div>
</template>
