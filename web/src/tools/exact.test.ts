import { expect, it } from 'vitest'
import { visible, visiblePieces } from './exact'

it.each([
  ['a change of direction', 'invoice\u202efdp.exe', 'invoice\\u202efdp.exe'],
  ['isolates', '\u2066a\u2069', '\\u2066a\\u2069'],
  ['characters without width', 'ad\u200b\u200d\ufeffmin', 'ad\\u200b\\u200d\\ufeffmin'],
  ['tag characters', 'hi\u{e0041}', 'hi\\udb40\\udc41'],
  ['blanks that pass for a space', 'a\u00a0\u3164\u2800b', 'a\\u00a0\\u3164\\u2800b'],
  ['controls and line separators', '\r\u001b\u0085\u2028', '\\u000d\\u001b\\u0085\\u2028'],
  ['half a surrogate pair', '\ud83d', '\\ud83d'],
  ['selectors piled on an emoji', '❤\ufe0f\ufe0f\ufe01', '❤\ufe0f\\ufe0f\\ufe01'],
])('spells out %s', (_, text, want) => {
  expect(visible(text)).toBe(want)
  expect(JSON.parse(`"${want}"`)).toBe(text)
})

it.each(['{\n\t"a": "<b> & \\n"\n}', 'Grüße 漢字 שלום e\u0301', '👩🏽‍💻 ❤️‍🔥 🇵🇹'])('leaves %j as it is', (text) => {
  expect(visiblePieces(text)).toEqual([text])
})

it('marks what it spelled out', () => {
  expect(visiblePieces('\u202ea\u200b\u200b')).toEqual(['', '\\u202e', 'a', '\\u200b\\u200b', ''])
})

it('loses nothing of a text with more hidden characters than it marks', () => {
  const pieces = visiblePieces('a\u200b'.repeat(5000))
  expect(pieces).toHaveLength(1001)
  expect(pieces.join('')).toBe('a\\u200b'.repeat(5000))
})
