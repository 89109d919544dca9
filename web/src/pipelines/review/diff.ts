import { formatNumber } from '@/i18n/format'
import { t } from '../text'
import type { RowDiff, SheetDiff } from '../types'

/** Up to this many columns, all are shown. */
const FEW = 4
/** How many of the first columns stay, to tell the rows apart. */
const LEADING = 2

/** The indexes of the columns worth showing for these rows. A row that came or went is shown whole. */
export function changedColumns({ columns }: SheetDiff, rows: RowDiff[]): number[] {
  const all = columns.map((_, index) => index)
  const changed = (index: number) =>
    columns[index]?.change !== 'same' || rows.some((row) => row.change !== 'changed' || row.cells[index]?.changed)
  return all.length <= FEW ? all : all.filter((index) => index < LEADING || changed(index))
}

/** What happened to a sheet, in a few words each. */
export function outline(sheet: SheetDiff): string[] {
  const columns = (change: string) => sheet.columns.filter((column) => column.change === change).length
  const counts = {
    cellsChanged: sheet.cells_changed,
    rowsAdded: sheet.rows_added,
    rowsRemoved: sheet.rows_removed,
    columnsAdded: columns('added'),
    columnsRemoved: columns('removed'),
    columnsRenamed: columns('changed'),
  }
  const counted = (Object.keys(counts) as (keyof typeof counts)[])
    .filter((key) => counts[key] && (sheet.change === 'changed' || key.startsWith('rows')))
    .map((key) => t(`changes.${key}`, { count: counts[key], number: formatNumber(counts[key]) }))
  return [
    ...(sheet.change === 'changed' ? [] : [t(`changes.sheet.${sheet.change}`)]),
    ...(sheet.was ? [t('changes.sheet.renamed', { name: sheet.was })] : []),
    ...counted,
    ...(sheet.reordered ? [t('changes.reordered')] : []),
  ]
}
