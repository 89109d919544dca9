import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer, request, type RequestListener, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Page } from '@playwright/test'
import { test as base, expect } from './fixtures'

/** The chat in one tab, as a user sees it. */
export function chatIn(page: Page) {
  const composer = page.getByRole('textbox', { name: 'Message', exact: true })
  const replies = page.locator('article[data-role=assistant]')
  const questions = page.locator('article[data-role=user] [data-part=text]')

  async function send(text: string) {
    await composer.fill(text)
    await expect(page.getByRole('button', { name: 'Send', exact: true })).toBeEnabled()
    await composer.press('Enter')
    await expect(page).toHaveURL(/\/c\//)
  }

  /** Sends, and waits for the reply to end well. */
  async function ask(text: string) {
    const index = await replies.count()
    await send(text)
    await expect(replies.nth(index)).toHaveAttribute('data-status', 'done')
  }

  return {
    composer,
    questions,
    replies,
    answers: replies.locator('[data-part=text]'),
    list: page.getByRole('region', { name: 'Messages' }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    id: () => page.url().split('/c/')[1],
    send,
    ask,
  }
}

/** Serves on a free loopback port until `close`. */
export async function serve(handler: RequestListener) {
  const server = createServer(handler).listen(0, '127.0.0.1')
  await once(server, 'listening')
  const host = `127.0.0.1:${(server.address() as AddressInfo).port}`
  return { host, close: () => server.close().closeAllConnections() }
}

/** A reverse proxy in front of the server. Playwright can't see a shared worker's requests, and this can. */
async function startGateway(target: string) {
  const streams = new Set<ServerResponse>()
  let isDown = false
  const { host, close } = await serve((incoming, outgoing) => {
    if (isDown && incoming.url?.startsWith('/api/')) return void outgoing.writeHead(502).end('Bad Gateway')
    if (incoming.url?.startsWith('/api/v1/chat/events')) streams.add(outgoing)
    const upstream = request(target + incoming.url, { method: incoming.method, headers: incoming.headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode ?? 502, answer.headers)),
    )
    incoming.pipe(upstream).on('error', () => outgoing.destroy())
    outgoing.on('close', () => {
      streams.delete(outgoing)
      upstream.destroy()
    })
  })
  function goDown() {
    isDown = true
    for (const stream of streams) stream.destroy()
  }
  return { url: `http://${host}`, openStreams: () => streams.size, goDown, comeBack: () => (isDown = false), close }
}

interface Fixtures {
  /** An empty chat, open in `page`. */
  chat: ReturnType<typeof chatIn>
  gateway: Awaited<ReturnType<typeof startGateway>>
  /** Makes a place where the scripted model waits: put `at` in the message, and call `release` to go on. */
  hold: () => { at: string; release: () => Promise<void> }
}

export const test = base.extend<Fixtures>({
  chat: async ({ page }, use) => {
    await page.goto('/')
    await expect(page.getByRole('button', { name: /^Model( and tools)?: / })).toBeVisible()
    await use(chatIn(page))
  },

  gateway: async ({ server, context }, use) => {
    const gateway = await startGateway(server.url)
    await use(gateway)
    for (const page of context.pages()) await page.close()
    gateway.close()
  },

  hold: ({ model }, use) =>
    use(() => {
      const name = randomUUID()
      return { at: `[[hold]] ${name}`, release: () => model.release(name) }
    }),
})
