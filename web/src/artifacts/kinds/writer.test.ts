import { expect, test } from 'vitest'
import { batching } from './writer'

test('changes made during a request go together in the next, also after a refusal', async () => {
  const sent: object[] = []
  let later: Promise<number>[] = []
  const set = batching(
    async (changes) => {
      if (sent.push(changes) > 1) return sent.length
      later = [set({ name: 'Ad', age: 36 }), set({ name: 'Ada' })]
      throw new Error('refused')
    },
    async () => undefined,
  )
  await expect(set({ name: 'A' })).rejects.toThrow('refused')
  expect(await Promise.all(later)).toEqual([2, 2])
  expect(sent).toEqual([{ name: 'A' }, { name: 'Ada', age: 36 }])
})
