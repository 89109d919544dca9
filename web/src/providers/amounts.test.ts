import { expect, test } from 'vitest'
import { parsePrice, parseTokens } from './amounts'

test.each([
  ['32768', 32768],
  [' 128,000 ', 128000],
  ['128.000', 128000],
  ['1 048 576', 1048576],
  ['128k', 128000],
  ['1,5 M', 1500000],
  ['', undefined],
  ['0', undefined],
  ['12.5', undefined],
  ['-5', undefined],
  ['lots', undefined],
])('a context window of %j is %j tokens', (text, want) => {
  expect(parseTokens(text)).toBe(want)
})

test.each([
  ['2.5', 2.5],
  ['2,50', 2.5],
  ['$0.075', 0.075],
  ['.5 USD', 0.5],
  ['0', 0],
  ['', undefined],
  ['-1', undefined],
  ['3 €', undefined],
  ['1,000.50', undefined],
])('a price of %j is %j dollars', (text, want) => {
  expect(parsePrice(text)).toBe(want)
})
