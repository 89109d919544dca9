import { expect, test } from 'vitest'
import { isNumeric, nextOrder, sorted, type Order } from './sorting'

const inOrder = (cells: unknown[], direction: Order['direction']) =>
  sorted(cells, { column: 0, direction }, (cell) => cell, 'de')

test('amounts sort by value, text as people read it, and empty cells last', () => {
  const cells = ['web-10', null, '$1,200.50', 'Zürich', 9, 'web-2', '-3 %', 'Äpfel']
  const ascending = ['-3 %', 9, '$1,200.50', 'Äpfel', 'web-2', 'web-10', 'Zürich']
  expect(inOrder(cells, 'ascending')).toEqual([...ascending, null])
  expect(inOrder(cells, 'descending')).toEqual([...ascending.toReversed(), null])
})

test('a third press on a header gives the first order back', () => {
  const second = nextOrder(nextOrder(undefined, 1), 1)
  expect([second?.direction, nextOrder(second, 1), nextOrder(second, 0)?.direction]).toEqual([
    'descending',
    undefined,
    'ascending',
  ])
})

test('dates and empty columns are not numbers', () => {
  expect([[1, null, '5 €'], ['2030-01-31'], [null]].map(isNumeric)).toEqual([true, false, false])
})
