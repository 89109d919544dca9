import { beforeEach, expect, it, vi } from 'vitest'
import { Drafts } from './drafts'

const afterReload = (key: string) => new Drafts('ada').get(key)
let drafts: Drafts

beforeEach(() => {
  sessionStorage.clear()
  drafts = new Drafts('ada')
  drafts.set('c', 'Hello')
})

it('keeps a draft across a reload, for its conversation and its user alone', () => {
  expect([afterReload('c'), afterReload('d'), new Drafts('ben').get('c')]).toEqual(['Hello', '', ''])
})

it('keeps a sent text in storage until the server has it', async () => {
  await drafts.submit('c', async (text) =>
    expect([text, drafts.get('c'), afterReload('c')]).toEqual(['Hello', '', 'Hello']),
  )
  expect(sessionStorage).toHaveLength(0)
})

it('returns a refused text ahead of what was typed since', async () => {
  const sending = drafts.submit('c', () => Promise.reject(new Error('refused')))
  drafts.set('c', 'And more')
  await expect(sending).rejects.toThrow('refused')
  expect([drafts.get('c'), afterReload('c')]).toEqual(['Hello\n\nAnd more', 'Hello\n\nAnd more'])
})

it('lets the user type on when the storage is full', () => {
  vi.spyOn(Storage.prototype, 'setItem').mockImplementation(() => {
    throw new DOMException('full', 'QuotaExceededError')
  })
  drafts.set('c', 'Hello again')
  expect(drafts.get('c')).toBe('Hello again')
})
