import { expect, it } from 'vitest'
import { seeded } from '@/events/testing'
import { isToolOn, withBuiltins, withService, withTool, type ServiceChoice } from './choice'

const all = ['a', 'b', 'c']

it.each<[string, ServiceChoice | undefined, string, boolean, ServiceChoice | undefined]>([
  ['switching one off leaves the others on', undefined, 'a', false, { mode: 'except', tools: ['a'] }],
  ['switching it on again is everything', { mode: 'except', tools: ['a'] }, 'a', true, undefined],
  ['switching the last one off is off', { mode: 'except', tools: ['a', 'b'] }, 'c', false, { mode: 'off' }],
  ['from none, tools are picked one by one', { mode: 'off' }, 'a', true, { mode: 'only', tools: ['a'] }],
  ['and stay so when all are picked', { mode: 'only', tools: ['a', 'b'] }, 'c', true, { mode: 'only', tools: all }],
  ['dropping the last pick is off', { mode: 'only', tools: ['a'] }, 'a', false, { mode: 'off' }],
])('%s', (_, before, name, on, want) => {
  expect(withTool(before, name, on, all)).toEqual(want)
})

it('switches the tool that was meant, and no other', () => {
  const random = seeded(1)
  const want = all.map(() => true)
  let service: ServiceChoice | undefined
  for (let step = 0; step < 500; step++) {
    if (step % 20 === 0) {
      service = undefined
      want.fill(true)
    }
    const index = random(all.length)
    want[index] = !want[index]
    service = withTool(service, all[index], want[index], all)
    expect(all.map((name) => isToolOn(service, name))).toEqual(want)
  }
})

it('is empty again once all is back on', () => {
  const narrowed = withBuiltins(withService({}, 'notes', { mode: 'off' }), ['ask_question'], false)
  expect(narrowed).toEqual({ services: { notes: { mode: 'off' } }, builtins_off: ['ask_question'] })
  expect(withBuiltins(withService(narrowed, 'notes', undefined), ['ask_question'], true)).toStrictEqual({})
})
