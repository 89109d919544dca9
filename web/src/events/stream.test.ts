import { afterEach, beforeEach, expect, it, vi } from 'vitest'
import { watch } from 'vue'
import { connected, onEvent, startEvents, stopEvents } from '.'
import { Hub } from './hub'
import { liveReply } from './live'
import { delta } from './testing'
import type { StreamEvent } from './types'

interface Stream {
  query: string
  signal: AbortSignal
  send(type: string, data?: object, id?: number): Promise<unknown>
  end(): void
}

let streams: Stream[]
let server: { status: number; userId: string; requests: number }
const settle = () => vi.advanceTimersByTimeAsync(0)

async function serve(url: string, { signal }: { signal: AbortSignal }) {
  server.requests++
  if (server.status !== 200) return new Response('no', { status: server.status })
  if (url === '/api/v1/me') return Response.json({ id: server.userId })
  const body = new ReadableStream({
    start(controller) {
      signal.addEventListener('abort', () => controller.error(signal.reason))
      streams.push({
        query: url.replace('/api/v1/chat/events', ''),
        signal,
        end: () => controller.close(),
        send(type, data = {}, id) {
          controller.enqueue(
            new TextEncoder().encode(`${id ? `id: ${id}\n` : ''}event: ${type}\ndata: ${JSON.stringify(data)}\n\n`),
          )
          return settle()
        },
      })
    },
  })
  return new Response(body)
}

function count(type: Parameters<typeof onEvent>[0]) {
  const handler = vi.fn()
  onEvent(type, handler)
  return handler
}

async function connect(id?: number) {
  startEvents('ada')
  await settle()
  await streams[0].send('ready', {}, id)
}

beforeEach(() => {
  streams = []
  server = { status: 200, userId: 'ada', requests: 0 }
  vi.useFakeTimers()
  vi.stubGlobal('fetch', serve)
})

afterEach(() => {
  stopEvents()
  vi.useRealTimers()
})

it('asks a tab to reload once it has joined, since its first fetch may be older', async () => {
  const resync = count('resync')
  await connect(7)
  expect(connected.value).toBe(true)
  expect(resync).toHaveBeenCalledOnce()
})

it('backs off through 502s and resumes from the last id', async () => {
  await connect(7)
  const resync = count('resync')
  await streams[0].send('conversation.deleted', { conversation_id: 'x' }, 8)
  await streams[0].send('message.delta', delta(0, 'no id'))
  server.status = 502
  streams[0].end()
  await vi.advanceTimersByTimeAsync(20_000)
  expect(connected.value).toBe(false)
  expect(server.requests).toBeGreaterThan(5)
  expect(server.requests).toBeLessThan(17)

  server.status = 200
  await vi.advanceTimersByTimeAsync(4_000)
  await streams[1].send('ready')
  expect(streams[1].query).toBe('?last_event_id=8')
  expect(connected.value).toBe(true)
  expect(resync).not.toHaveBeenCalled()
})

it('reloads after a break when there is no id to resume from', async () => {
  await connect()
  const resync = count('resync')
  streams[0].end()
  await vi.advanceTimersByTimeAsync(250)
  await streams[1].send('ready')
  expect(resync).toHaveBeenCalledOnce()
})

it('replaces a connection that has gone silent', async () => {
  await connect(1)
  await vi.advanceTimersByTimeAsync(61_000)
  expect(streams.map((stream) => stream.signal.aborted)).toEqual([true, false])
})

it.each([
  ['has ended', { status: 401 }],
  ['is now another user’s', { userId: 'ben' }],
])('does not reconnect when the session %s', async (_, change) => {
  await connect(1)
  const accountChanged = count('account.changed')
  Object.assign(server, change)
  streams[0].end()
  await vi.advanceTimersByTimeAsync(250)
  expect(accountChanged).toHaveBeenCalled()
  expect(streams).toHaveLength(1)
})

it('starts the next user with nothing of the former one', async () => {
  await connect(7)
  await streams[0].send('message.delta', delta(0, 'private'))
  vi.advanceTimersToNextFrame()
  expect(liveReply('r')).toBeDefined()

  startEvents('ben')
  await vi.advanceTimersByTimeAsync(1_000)
  expect(liveReply('r')).toBeUndefined()
  expect(streams.map(({ query, signal }) => [query, signal.aborted])).toEqual([
    ['', true],
    ['', false],
  ])
})

it('changes a reply once a frame, and no other reply with it', async () => {
  await connect(1)
  const [own, other] = [vi.fn(), vi.fn()]
  watch(() => liveReply('r')?.parts.get(0)?.text, own, { flush: 'sync' })
  watch(() => [liveReply('other')], other, { flush: 'sync' })
  for (const [offset, text] of [...'abc'].entries()) await streams[0].send('message.delta', delta(offset, text))
  vi.advanceTimersToNextFrame()
  expect(own.mock.calls.map(([text]) => text)).toEqual(['abc'])
  expect(other).not.toHaveBeenCalled()
})

it('serves many tabs from one stream, tells a late one the text so far, and closes with the last', async () => {
  const hub = new Hub()
  const [first, late] = [vi.fn<(event: StreamEvent) => void>(), vi.fn<(event: StreamEvent) => void>()]
  hub.handle(first, { type: 'join', userId: 'ada' })
  await settle()
  await streams[0].send('ready')
  await streams[0].send('message.delta', delta(0, 'Hel'))
  await streams[0].send('message.delta', delta(3, 'lo'))

  hub.handle(late, { type: 'join', userId: 'ada' })
  hub.handle(first, { type: 'leave' })
  await streams[0].send('message.delta', delta(5, '!'))
  expect(late.mock.calls.map(([event]) => event.data)).toEqual([{}, delta(0, 'Hello'), delta(5, '!')])

  hub.handle(late, { type: 'leave' })
  expect(streams.map((stream) => stream.signal.aborted)).toEqual([true])
})
