import { once } from 'node:events'
import { createServer } from 'node:http'
import type { AddressInfo } from 'node:net'

const entry = (id: string, name: string, price: string) => ({
  id,
  name,
  context_length: 131072,
  pricing: { prompt: price, completion: price },
  architecture: { input_modalities: ['text'], output_modalities: ['text'] },
  supported_parameters: ['tools'],
})

/** Stands in for OpenRouter's catalogue: a long list with prices, which is public, and a key that is checked apart. */
export async function startCatalog() {
  const key = 'sk-or-test-0123456789abcdef'
  const models = [
    entry('acme/small:free', 'Acme Small', '0'),
    ...Array.from({ length: 120 }, (_, n) => entry(`acme/large-${n + 1}`, `Acme Large ${n + 1}`, '0.0000025')),
  ]
  const server = createServer((request, response) => {
    const send = (status: number, body: object) =>
      response.writeHead(status, { 'Content-Type': 'application/json' }).end(JSON.stringify(body))
    if (request.url === '/api/v1/models') send(200, { data: models })
    else if (request.url !== '/api/v1/key') send(404, { error: { message: 'Not Found', code: 404 } })
    else if (request.headers.authorization === `Bearer ${key}`) send(200, { data: { is_free_tier: true } })
    else send(401, { error: { message: 'User not found.', code: 401 } })
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')

  return {
    key,
    baseUrl: `http://127.0.0.1:${(server.address() as AddressInfo).port}/api/v1`,
    publish: (id: string, name: string) => models.unshift(entry(id, name, '0')),
    stop: () => server.close().closeAllConnections(),
  }
}
