import { expect, test } from 'vitest'
import { readAmount } from './budget'

test.each([
  ['500000', 'tokens', 500_000],
  [' 1,500,000 ', 'tokens', 1_500_000],
  ['1.500.000', 'tokens', 1_500_000],
  ['1 500', 'tokens', 1500],
  ['1.5', 'tokens', undefined],
  ['5k', 'tokens', undefined],
  ['', 'tokens', undefined],
  ['$2.50', 'cost', 2.5],
  ['1.200,5', 'cost', 1200.5],
  ['.5', 'cost', 0.5],
  ['0.005', 'cost', undefined],
  ['-3', 'cost', undefined],
] as const)('"%s" as %s is %s', (typed, unit, want) => {
  expect(readAmount(typed, unit)).toBe(want)
})
