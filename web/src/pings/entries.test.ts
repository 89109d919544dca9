import { expect, test } from 'vitest'
import type { Message, Ping } from '@/api/types'
import { entriesOf, placeAmong } from './entries'

const at = (minute: number) => `2026-03-10T12:${minute}:00Z`
const message = (id: string, parent: string | null, minute: number) =>
  ({ id, parent_id: parent, created_at: at(minute) }) as Message
const replies = [{ id: 'r', created_at: '2026-03-10T13:30:00+01:00' }]
const entries = entriesOf({ id: 'p', created_at: at(20), closed_at: at(40), replies } as Ping)

test.each([
  [
    'between the turns',
    [message('a', null, 10), message('b', 'a', 10), message('c', 'b', 35)],
    { b: ['called', 'reply'], c: ['closed'] },
  ],
  ['on an older page', [message('c', 'b', 35)], { c: ['closed'] }],
  ['before an edit of the first message', [message('a', null, 50)], { a: ['called', 'reply', 'closed'] }],
])('a ping %s', (_, messages, want) => {
  const placed = [...placeAmong(messages, entries)].map(([id, after]) => [id, after.map(({ type }) => type)])
  expect(Object.fromEntries(placed)).toEqual(want)
})
