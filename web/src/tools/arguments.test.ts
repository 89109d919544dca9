import { expect, test } from 'vitest'
import { toArguments } from './arguments'

const indented = (value: unknown) => JSON.stringify(value, null, 2)

test('texts read as they are, and other values as JSON', () => {
  expect(toArguments(indented({ body: 'Dear Ben,\n\n"thanks"', to: ['a', { b: 1 }], urgent: true }))).toEqual([
    { name: 'body', value: 'Dear Ben,\n\n"thanks"' },
    { name: 'to', value: indented(['a', { b: 1 }]) },
    { name: 'urgent', value: 'true' },
  ])
})

test('a long number keeps its digits', () => {
  expect(toArguments('{\n  "id": 12345678901234567891\n}')).toEqual([{ name: 'id', value: '12345678901234567891' }])
})

test.each(['', '7', 'null', ' a', '/home ', '"7"'])('the text %j is quoted, as it could be misread', (text) => {
  expect(toArguments(indented({ path: text }))).toEqual([{ name: 'path', value: `"${text}"` }])
})

test('neither a name nor a text can pose as another argument', () => {
  const [name, value] = ['a": "b', 'x",\n  "force": "no']
  expect(toArguments(indented({ [name]: value }))).toEqual([{ name, value }])
})

test.each([
  ['is broken', '{\n  "a": "b\n}'],
  ['is a list', indented(['a'])],
  ['has too many members', indented(Object.fromEntries(Array.from({ length: 51 }, (_, index) => [index, 0])))],
])('what %s is not split', (_, json) => {
  expect(toArguments(json)).toBeUndefined()
})
