import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { t } from '@/conversations/text'
import { language, localized, setLanguage } from '.'
import { formatAgo } from './format'

const englishFiles = readdirSync('src', { recursive: true, encoding: 'utf8' }).filter((path) =>
  path.endsWith('text/en.json'),
)

/** Each message as its key and the names that it fills in. */
function outline(messages: object, prefix = ''): string[] {
  return Object.entries(messages).flatMap(([key, value]) =>
    typeof value === 'string'
      ? [[prefix + key, ...[...new Set(value.match(/\{\w+\}/g))].sort()].join(' ')]
      : outline(value, `${prefix}${key}.`),
  )
}

const read = (path: string) => outline(JSON.parse(readFileSync(join('src', path), 'utf8'))).sort()

afterEach(() => setLanguage('en'))

test.each(englishFiles)('%s has the same keys and placeholders in German', (path) => {
  expect(read(path.replace('en.json', 'de.json'))).toEqual(read(path))
})

test('a value is filled in as it is, whatever it contains', () => {
  expect(t('menu', { title: '<b>{x}</b> @:a | b' })).toBe('Options for “<b>{x}</b> @:a | b”')
})

test.each([
  [['de-AT', 'en'], 'de'],
  [['fr', 'de', 'en'], 'de'],
  [['en-GB', 'de'], 'en'],
  [['ja'], 'en'],
])('a browser that asks for %j gets %s', (languages, want) => {
  vi.stubGlobal('navigator', { languages })
  setLanguage('auto')
  expect(language.value).toBe(want)
})

test("English stands in for an operator's text that has no German", () => {
  setLanguage('de')
  expect([localized({ en: 'Hello', de: 'Hallo' }), localized({ en: 'Hello' })]).toEqual(['Hallo', 'Hello'])
})

test.each([
  ['2026-03-10T12:00:30Z', 'now'],
  ['2026-03-10T11:55:00Z', '5 minutes ago'],
  ['2026-03-09T11:00:00Z', 'yesterday'],
  ['2024-01-01T00:00:00Z', '2 years ago'],
])('%s reads as "%s"', (time, want) => {
  expect(formatAgo(time, Date.parse('2026-03-10T12:00:00Z'))).toBe(want)
})
