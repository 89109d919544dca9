import { expect, test } from 'vitest'
import { returnPath } from './returnPath'

test('sign-in returns to the wanted page, with its query and fragment', () => {
  expect(returnPath('/chats?q=trip#top')).toBe('/chats?q=trip#top')
})

test.each([
  'https://example.com/',
  '//example.com',
  '/\\example.com',
  '/\t/example.com',
  '/.//example.com',
  '//',
  'javascript:void 0',
  '/auth/logout',
  '/c/../auth/logout',
  ['/chats', '/profile'],
  undefined,
])('sign-in does not follow %j', (next) => {
  expect(returnPath(next)).toBe('/')
})
