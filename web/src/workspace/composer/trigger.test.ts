import { expect, test } from 'vitest'
import { triggerAt, without } from './trigger'

// The bar is the caret.
test.each([
  ['/|', '/', ''],
  [' /sum|', '/sum', ' '],
  ['/sum| this text', '/sum', 'this text'],
  ['@|', '@', ''],
  ['Ask @Édi| about it', '@Édi', 'Ask about it'],
  ['Line\n@ed|', '@ed', 'Line\n'],
])('%j opens a palette for %s', (typed, word, left) => {
  const text = typed.replace('|', '')
  const trigger = triggerAt(text, typed.indexOf('|'))
  expect(trigger && [trigger.sign + trigger.query, without(text, trigger)]).toEqual([word, left])
})

test.each(['|', '|/sum', 'look in /usr|', '/usr/bin|', '/sum |', 'ada@example|', '@ed and|', `x@${'a'.repeat(99)}|`])(
  '%j opens none',
  (typed) => expect(triggerAt(typed.replace('|', ''), typed.indexOf('|'))).toBeUndefined(),
)
