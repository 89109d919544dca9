import { expect, test } from 'vitest'
import { filesIn } from './downloads'

const fileOf = (resource: object) => filesIn({ contents: [{ type: 'resource', resource }] })[0]

test.each([
  ['file:///exports/M%C3%A4rz%202030.csv', 'März 2030.csv'],
  ['ui://board/chart.png?size=2/3#top', 'chart.png'],
  ['file:///..%2F..%5Cnotes.txt', 'notes.txt'],
  ['100% done.txt', '100% done.txt'],
  ['file:///', 'download'],
])('the file at %s is named %s', (uri, name) => {
  expect(fileOf({ uri, text: '' })?.name).toBe(name)
})

test('a blob is decoded, and a page is told what is wrong with its file', () => {
  expect(fileOf({ blob: btoa('\xff\x00') })?.size).toBe(2)
  expect(() => fileOf({ blob: 'data:text/plain,x' })).toThrow('base64')
  expect(() => filesIn({ contents: [{ type: 'resource_link', uri: 'ui://board/more' }] })).toThrow('embedded')
  expect(() => filesIn({ contents: [] })).toThrow('1 to 10')
})
