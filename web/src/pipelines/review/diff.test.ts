import { expect, test } from 'vitest'
import type { RowDiff, SheetDiff } from '../types'
import { changedColumns, outline } from './diff'

const letters = [...'ABCDEF']

const sheet = (fields: Partial<SheetDiff> = {}): SheetDiff => ({
  name: 'Orders',
  change: 'changed',
  cells_changed: 0,
  rows_added: 0,
  rows_removed: 0,
  rows_changed: 0,
  reordered: false,
  columns: letters.map((letter) => ({ name: letter, letter, change: letter === 'F' ? 'added' : 'same' })),
  rows: [],
  ...fields,
})

const row = (change: RowDiff['change'], changed = ''): RowDiff => ({
  number: 2,
  change,
  cells: letters.map((letter) => ({ before: '', after: '', changed: letter === changed })),
})

test('a wide sheet shows its first columns and those that changed, and a removed row whole', () => {
  expect(changedColumns(sheet(), [row('changed', 'D')])).toEqual([0, 1, 3, 5])
  expect(changedColumns(sheet(), [row('changed', 'D'), row('removed')])).toHaveLength(6)
})

test('the outline names only what happened', () => {
  expect(outline(sheet({ cells_changed: 5000, rows_removed: 1, reordered: true, was: 'Old' }))).toEqual([
    'was “Old”',
    '5,000 cells changed',
    '1 row removed',
    '1 column added',
    'rows in a new order',
  ])
  expect(outline(sheet({ change: 'added', rows_added: 2 }))).toEqual(['new sheet', '2 rows added'])
})
