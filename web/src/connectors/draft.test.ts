import { expect, test } from 'vitest'
import { draftOf, nameFrom, settingsOf } from './draft'

test.each([
  ['https://mcp.linear.example/mcp', 'linear'],
  [' API.Tracker.example.com/v1 ', 'tracker'],
  ['http://127.0.0.1:3000/mcp', ''],
  ['https://', ''],
])('%s suggests the name "%s"', (address, want) => {
  expect(nameFrom(address)).toBe(want)
})

test('only the secret of the chosen sign-in is sent, and an empty one is left out', () => {
  const draft = { ...draftOf(), url: 'https://crm.example.com', token: 'typed before' }
  expect(JSON.stringify(settingsOf({ ...draft, auth: 'oauth' }))).not.toMatch(/token|secret/)
  expect(settingsOf({ ...draft, auth: 'bearer' })).toMatchObject({ name: 'crm', token: 'typed before' })
})
