import { createPinia, setActivePinia } from 'pinia'
import { beforeEach, expect, test, vi } from 'vitest'
import type { Conversation } from '@/api/types'
import { useConversations } from './store'

const chat = (id: string, fields: Partial<Conversation> = {}) =>
  ({ id, title: id, status: 'idle', updated_at: '2026-01-01T00:00:00Z', ...fields }) as Conversation

const page = (...items: Conversation[]) => Response.json({ items, next_cursor: null })
const notFound = () => Response.json({ code: 'not_found', detail: '' }, { status: 404 })

beforeEach(() => void setActivePinia(createPinia()))

test('a list that was under way undoes neither a newer change nor a deletion', async () => {
  const conversations = useConversations()
  let answer = (response: Response): void => void response
  const listed = new Promise<Response>((resolve) => (answer = resolve))
  vi.stubGlobal('fetch', async (request: Request) =>
    request.method === 'GET' ? listed : new Response(null, { status: 204 }),
  )

  const loading = conversations.loadRecent()
  conversations.put(chat('a', { status: 'idle' }))
  await conversations.remove('b')
  answer(page(chat('a', { status: 'running' }), chat('b')))
  await loading

  expect(conversations.recent).toEqual([chat('a', { status: 'idle' })])
})

test('a chat that was deleted while the tab was not listening goes at the next reload', async () => {
  const conversations = useConversations()
  conversations.put(chat('kept'))
  conversations.put(chat('gone'))
  vi.stubGlobal('fetch', async (request: Request) => (request.url.endsWith('/gone') ? notFound() : page(chat('kept'))))

  await conversations.loadRecent()

  expect([...conversations.byId.keys()]).toEqual(['kept'])
})

test('recent chats are ordered by the moment, however the time is written', () => {
  const conversations = useConversations()
  conversations.put(chat('first', { updated_at: '2026-01-01T13:00:00+02:00' }))
  conversations.put(chat('third', { updated_at: '2026-01-01T12:00:00.5Z' }))
  conversations.put(chat('second', { updated_at: '2026-01-01T12:00:00Z' }))

  expect(conversations.recent.map(({ id }) => id)).toEqual(['third', 'second', 'first'])
})
