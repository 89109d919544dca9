import { beforeEach, describe, expect, it, vi } from 'vitest'
import type { Message } from '@/api/types'
import { message } from '@/events/testing'
import { queuedReplyIds, textOf } from './branch'
import { Thread } from './thread'

interface Call {
  line: string
  body: Record<string, string>
  answer(body: object, status?: number): void
  drop(): void
}

let calls: Call[]

/** The next request, which stays open until the test answers it. */
async function request(line: string): Promise<Call> {
  await vi.waitUntil(() => calls.length > 0, { interval: 1 })
  const [call] = calls.splice(0, 1)
  expect(call.line).toBe(line)
  return call
}

async function refresh(thread: Thread, items: Message[], next_cursor: string | null = null) {
  const refreshing = thread.refresh()
  ;(await request('GET /c/messages')).answer({ items, next_cursor })
  await refreshing
  return thread
}

const reply = (id: string, parentId: string, fields: Partial<Message> = {}) =>
  message(id, parentId, { role: 'assistant', ...fields })
const [question, answer] = [message('u1', null), reply('a1', 'u1')]
const opened = () => refresh(new Thread('c'), [question, answer])
const texts = (thread: Thread) => thread.messages.value.map(textOf)

beforeEach(() => {
  calls = []
  vi.stubGlobal('fetch', async (sent: Request) => {
    const body = JSON.parse((await sent.text()) || '{}')
    return new Promise((resolve, reject) =>
      calls.push({
        line: `${sent.method} ${sent.url.split('/conversations')[1]}`.trim(),
        body,
        answer: (json, status = 200) => resolve(Response.json(json, { status })),
        drop: () => reject(new TypeError('failed to fetch')),
      }),
    )
  })
})

describe('loading', () => {
  it('keeps what happened while the page was on its way', async () => {
    const thread = new Thread('c')
    const loading = thread.refresh()
    const page = await request('GET /c/messages')
    thread.receive({ ...answer, revision: 5 })
    thread.receive(message('u2', 'a1'))
    page.answer({ items: [question, reply('a1', 'u1', { status: 'streaming', parts: [] })], next_cursor: null })
    await loading
    expect(texts(thread)).toEqual(['u1', 'a1', 'u2'])
  })

  it('draws the first page although a later refresh is on its way', async () => {
    const thread = new Thread('c')
    const loading = thread.refresh()
    const first = await request('GET /c/messages')
    const refreshing = thread.refresh()
    const second = await request('GET /c/messages')
    first.answer({ items: [question], next_cursor: null })
    await loading
    expect([thread.phase.value, texts(thread)]).toEqual(['ready', ['u1']])
    second.answer({ items: [question, answer], next_cursor: null })
    await refreshing
    expect(texts(thread)).toEqual(['u1', 'a1'])
  })

  it('reaches a message that was only glimpsed before it branches off there', async () => {
    const thread = await refresh(new Thread('c'), [message('u2', 'a1')], 'a1')
    const regenerating = thread.regenerate(answer)
    ;(await request('PATCH /c')).answer({ leaf_id: 'u2' })
    ;(await request('GET /c/messages?cursor=a1&limit=200')).answer({ items: [question, answer], next_cursor: null })
    ;(await request('POST /c/messages/a1/regenerate')).answer({}, 202)
    await regenerating
    expect(texts(thread)).toEqual(['u1', ''])
  })

  it('keeps older pages, and unchanged messages as they are, across a refresh', async () => {
    const newest = [message('u2', 'a1'), reply('a2', 'u2')]
    const thread = await refresh(new Thread('c'), newest, 'older')
    const loading = thread.loadOlder()
    ;(await request('GET /c/messages?cursor=older')).answer({ items: [question, answer], next_cursor: null })
    await loading
    const before = thread.messages.value
    await refresh(thread, newest, 'older')
    expect(texts(thread)).toEqual(['u1', 'a1', 'u2', 'a2'])
    expect(thread.messages.value.every((shown, index) => shown === before[index])).toBe(true)
    expect(thread.olderCursor.value).toBeNull()
  })

  it.each([
    [404, 'missing'],
    [500, 'failed'],
  ])('reads a %i as %s', async (status, phase) => {
    const thread = new Thread('c')
    const loading = thread.refresh()
    ;(await request('GET /c/messages')).answer({}, status)
    await loading
    expect(thread.phase.value).toBe(phase)
  })

  it('leaves the messages on screen when a refresh fails, and tries again when the server is back', async () => {
    const thread = await opened()
    const refreshing = thread.refresh()
    ;(await request('GET /c/messages')).drop()
    await refreshing
    expect([thread.phase.value, texts(thread)]).toEqual(['ready', ['u1', 'a1']])
    thread.recover()
    await request('GET /c/messages')
  })
})

describe('events', () => {
  it('never take a message back to a lower revision', async () => {
    const thread = await opened()
    thread.receive(reply('a1', 'u1', { revision: 0, status: 'pending', parts: [] }))
    expect(thread.messages.value[1]).toEqual(answer)
  })

  it('of another branch add an arrow, and are followed only when the leaf moves there', async () => {
    const thread = await opened()
    const sibling = reply('a2', 'u1', { sibling_ids: ['a1', 'a2'] })
    thread.receive(sibling)
    expect(thread.messages.value[1]).toMatchObject({ id: 'a1', sibling_ids: ['a1', 'a2'] })
    thread.receiveLeaf('a2')
    ;(await request('GET /c/messages')).answer({ items: [question, sibling], next_cursor: null })
    await expect.poll(() => texts(thread)).toEqual(['u1', 'a2'])
  })
})

describe('sending', () => {
  it('draws at once, and the server’s version takes the same place', async () => {
    const thread = await opened()
    const sending = thread.send('Hi', 'p/m')
    expect(texts(thread)).toEqual(['u1', 'a1', 'Hi', ''])
    const post = await request('POST /c/messages')
    thread.receive(message(post.body.id, 'a1', { revision: 0, parts: [{ type: 'text', text: 'Stored' }] }))
    post.answer({}, 202)
    await sending
    expect(texts(thread)).toEqual(['u1', 'a1', 'Stored', ''])
    expect(thread.messages.value[3]).toMatchObject({ id: post.body.reply_id, model: 'p/m', status: 'pending' })
  })

  it('makes room for a worker’s report that got in first', async () => {
    const thread = await opened()
    const sending = thread.send('Hi')
    const post = await request('POST /c/messages')
    const stored = [message('report', 'a1', { role: 'agent' }), reply('a2', 'report'), message(post.body.id, 'a2')]
    for (const arrived of stored) thread.receive(arrived)
    post.answer({}, 202)
    await sending
    ;(await request('GET /c/messages')).answer({ items: [question, answer, ...stored], next_cursor: null })
    await expect.poll(() => texts(thread)).toEqual(['u1', 'a1', 'report', 'a2', post.body.id])
  })

  it('creates a new conversation once, and sends in order', async () => {
    const thread = new Thread()
    expect(thread.id).toMatch(/^[\da-f]{8}-[\da-f]{4}-4[\da-f]{3}-[89ab][\da-f]{3}-[\da-f]{12}$/)
    const sending = Promise.all([thread.send('one'), thread.send('two')])
    expect([...queuedReplyIds(thread.messages.value)]).toEqual([thread.messages.value[3].id])
    ;(await request('POST')).answer({})
    for (const text of ['one', 'two']) {
      const post = await request(`POST /${thread.id}/messages`)
      expect([post.body.text, calls]).toEqual([text, []])
      post.answer({}, 202)
    }
    await sending
    expect(thread.phase.value).toBe('ready')
  })

  it('is not undone by a page that was asked for earlier', async () => {
    const thread = await opened()
    const refreshing = thread.refresh()
    const page = await request('GET /c/messages')
    void thread.send('Hi')
    page.answer({ items: [question, answer], next_cursor: null })
    await refreshing
    expect(texts(thread)).toContain('Hi')
    await request('POST /c/messages')
  })

  it('takes back a message that got no answer, and sends it again under the same ids', async () => {
    const thread = await opened()
    const sending = thread.send('Hi')
    const first = await request('POST /c/messages')
    first.drop()
    await expect(sending).rejects.toMatchObject({ code: 'offline' })
    expect(texts(thread)).toEqual(['u1', 'a1'])
    await request('GET /c/messages')

    void thread.send('Hi')
    expect((await request('POST /c/messages')).body).toEqual(first.body)
  })

  it('counts as done when its event came and only the response was lost', async () => {
    const thread = await opened()
    const sending = thread.send('Hi')
    const post = await request('POST /c/messages')
    thread.receive(message(post.body.id, 'a1'))
    post.drop()
    await sending
    expect(thread.messages.value).toHaveLength(4)
  })
})

it.each<[string, (thread: Thread) => unknown]>([
  ['/c/messages', (thread) => thread.send('Hi')],
  ['/c/messages/u1/edit', (thread) => thread.edit(question, 'Better')],
  ['/c/messages/a1/regenerate', (thread) => thread.regenerate(answer)],
])('sends the picked tools to %s', async (path, ask) => {
  const thread = await opened()
  thread.pickedTools.value = { builtins_off: ['spawn_agent'] }
  ask(thread)
  expect((await request(`POST ${path}`)).body.tools).toEqual({ builtins_off: ['spawn_agent'] })
})

it('shows an edit as the newest branch, and the former one again if it is refused', async () => {
  const thread = await opened()
  const editing = thread.edit(question, 'Better')
  const post = await request('POST /c/messages/u1/edit')
  expect(texts(thread)).toEqual(['Better', ''])
  expect(thread.messages.value[0].sibling_ids).toEqual(['u1', post.body.id])
  post.answer({ code: 'queue_full', detail: 'Wait.' }, 429)
  await expect(editing).rejects.toMatchObject({ code: 'queue_full' })
  expect(thread.messages.value).toEqual([question, answer])
  await request('GET /c/messages')
})
