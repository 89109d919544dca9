import { expect, it } from 'vitest'
import { lengthOf, MAX_LENGTH, startOf } from './useSource'

it('keeps a text that just fits', () => {
  const text = `${'😀'.repeat(MAX_LENGTH - 2)} a`
  expect([startOf(text), lengthOf(text)]).toEqual([text, MAX_LENGTH])
})

it('cuts a longer one between words, or else between characters', () => {
  expect(startOf('sixsix '.repeat(1000))).toBe('sixsix '.repeat(714).trim())
  expect(startOf(`a${'😀'.repeat(MAX_LENGTH)}`)).toBe(`a${'😀'.repeat(MAX_LENGTH - 1)}`)
})
