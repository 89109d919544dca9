import { afterEach, expect, test } from 'vitest'
import { setLanguage } from '@/i18n'
import { formatCost } from '@/i18n/format'
import { formatLifting } from './format'

afterEach(() => setLanguage('en'))

// Without an offset, these are times in the zone of the machine.
test.each([
  ['en', '2026-03-31T22:04:01', 'today at 10:05 PM'],
  ['en', '2026-03-31T22:04:00', 'today at 10:04 PM'],
  ['en', '2026-03-31T23:59:30', 'tomorrow at 12:00 AM'],
  ['de', '2026-04-01T09:00:00', 'morgen um 09:00'],
  ['de', '2026-04-02T09:00:00', 'am 2. April um 09:00'],
] as const)('in %s, a limit that lifts at %s does so "%s"', (language, liftsAt, want) => {
  setLanguage(language)
  expect(formatLifting(liftsAt, Date.parse('2026-03-31T21:30:00')).replace(/\s/g, ' ')).toBe(want)
})

test.each([
  [0, '$0.00'],
  [0.000123, '$0.00012'],
  [0.05, '$0.05'],
  [1234.5, '$1,234.50'],
])('a cost of %d reads as %s', (cost, want) => {
  expect(formatCost(cost)).toBe(want)
})
