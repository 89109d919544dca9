import { createSocket } from 'node:dgram'
import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'
import { json } from 'node:stream/consumers'
import type { Locator, Page } from '@playwright/test'
import { serve } from './chat'
import { builtin } from './tools'

/** The document of the page within a scope, through its two frames. */
export const inside = (scope: Page | Locator) => scope.frameLocator('[data-page] iframe').frameLocator('iframe')

export const publishPage = (title: string, content: string, handler?: string) =>
  builtin('artifact_publish', { name: title, title, kind: 'html', content, handler })

/** Stands for the outside world on loopback, and notes whatever arrives: a request, a bare connection, a datagram. */
export async function startListener() {
  const requests: string[] = []
  const contacts: string[] = []
  const web = createServer((request, response) => {
    requests.push(request.url ?? '')
    response.writeHead(200, { 'Access-Control-Allow-Origin': '*', 'Content-Type': 'text/html' }).end('Outside')
  }).on('connection', () => contacts.push('tcp'))
  const udp = createSocket('udp4').on('message', () => contacts.push('udp'))
  await Promise.all([once(web.listen(0, '127.0.0.1'), 'listening'), once(udp.bind(0, '127.0.0.1'), 'listening')])
  return {
    url: `http://127.0.0.1:${(web.address() as AddressInfo).port}`,
    stun: `stun:127.0.0.1:${udp.address().port}`,
    requests,
    contacts,
    close() {
      web.close().closeAllConnections()
      udp.close()
    },
  }
}

/** An MCP server whose one tool, `show`, has this view. */
export function serveView(text: string, csp: object) {
  const uri = 'ui://board/view.html'
  const tool = { name: 'show', inputSchema: { type: 'object' }, annotations: { readOnlyHint: true } }
  const results: Record<string, object> = {
    initialize: {
      protocolVersion: '2025-11-25',
      capabilities: { tools: {}, resources: {} },
      serverInfo: { name: 'board', version: '1' },
    },
    'tools/list': { tools: [{ ...tool, _meta: { ui: { resourceUri: uri } } }] },
    'tools/call': { content: [{ type: 'text', text: 'Shown' }] },
    'resources/read': { contents: [{ uri, mimeType: 'text/html;profile=mcp-app', text, _meta: { ui: { csp } } }] },
  }
  return serve(async (request, response) => {
    if (request.method !== 'POST') return void response.writeHead(405).end()
    const { id, method } = (await json(request)) as { id?: number; method: string }
    if (id === undefined) return void response.writeHead(202).end()
    const answer = results[method] ? { result: results[method] } : { error: { code: -32601, message: 'Unknown' } }
    response.writeHead(200, { 'Content-Type': 'application/json' })
    response.end(JSON.stringify({ jsonrpc: '2.0', id, ...answer }))
  })
}
