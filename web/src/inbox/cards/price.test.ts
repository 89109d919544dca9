import { afterEach, expect, it } from 'vitest'
import { setLanguage } from '@/i18n'
import { formatPrice } from './price'

afterEach(() => setLanguage('en'))

it.each([
  ['en', { amount: '9.9', currency: 'EUR' }, '€9.90'],
  ['de', { amount: '1234.5', currency: 'EUR', per: 'month' }, '1.234,50\u00a0€ pro Monat'],
  ['en', { amount: '0.0004', currency: 'USD', per: 'request' }, '$0.0004 per request'],
  ['en', { amount: '9007199254740993.01', currency: 'USD' }, '$9,007,199,254,740,993.01'],
  ['en', { amount: '12', currency: 'credits\u202e' }, '12 credits\\u202e'],
] as const)('in %s, %j reads as %s', (language, price, want) => {
  setLanguage(language)
  expect(formatPrice(price)).toBe(want)
})
