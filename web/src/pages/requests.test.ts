import { expect, test, vi } from 'vitest'
import { createPrompts } from './prompts'
import { pageRequests } from './requests'

type Body = Record<string, unknown>

/** A page whose server answers each request with what `answer` makes of its body. */
function openPage(answer: (body: Body) => object) {
  const bodies: Body[] = []
  vi.stubGlobal('fetch', async (request: Request) => {
    const body = request.method === 'GET' ? {} : ((await request.json()) as Body)
    bodies.push(body)
    return Response.json(answer(body))
  })
  const life = new AbortController()
  const prompts = createPrompts(life.signal)
  const nextPrompt = () => vi.waitUntil(() => prompts.open[0])
  return { bodies, life, nextPrompt, server: pageRequests('page', prompts, life.signal) }
}

const asking = ({ decision }: Body) => (decision ? { result: decision } : { approval: { id: 'a' }, token: 'once' })
const write = { tool: 'add_note', arguments: { text: 'Milk' } }

test('a page that polls a tool which asks gets one prompt, and after a no needs the user for another', async () => {
  const { server, nextPrompt, bodies } = openPage(asking)
  const first = server.callTool(write, false)
  const prompt = await nextPrompt()
  await expect(server.callTool(write, false)).rejects.toThrow('waiting for the user')
  prompt.settle('deny')
  expect(await first).toBe('deny')
  await expect(server.callTool(write, false)).rejects.toThrow('denied')
  expect(bodies).toHaveLength(2)

  const again = server.callTool(write, true)
  ;(await nextPrompt()).settle('allow')
  expect(await again).toBe('allow')
  expect(bodies[3]).toEqual({ ...bodies[2], token: 'once', decision: 'allow' })
})

test('closing a page denies what it was asking for', async () => {
  const { server, nextPrompt, life } = openPage(asking)
  const call = server.callTool(write, true)
  await nextPrompt()
  life.abort()
  expect(await call).toBe('deny')
})

test('a message waits for the newest context, and the older is never sent', async () => {
  const { server, bodies } = openPage(() => ({}))
  for (const text of ['Row 1', 'Row 2']) void server.setContext(text)
  await server.sendMessage('Go')
  expect(bodies.map(({ text }) => text)).toEqual(['Row 2', 'Go'])
})

test('a page that polls while the user is asked about the service has one call waiting', async () => {
  let isAllowed = false
  const { server, nextPrompt, bodies } = openPage((body) => {
    isAllowed ||= body.allowed === true
    return isAllowed ? { result: 'done', items: [] } : { consent: { id: 'notes', name: 'notes' } }
  })
  const first = server.callTool(write, false)
  const prompt = await nextPrompt()
  const polled = server.callTool(write, false).catch(String)
  prompt.settle('allow')
  expect([await first, await polled]).toEqual(['done', 'Error: The same call is waiting for the user.'])
  expect(await server.callTool(write, false)).toBe('done')
  expect(bodies.filter(({ tool }) => tool)).toHaveLength(3)
})
