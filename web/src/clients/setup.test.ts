import { expect, test } from 'vitest'
import { mayBePublic, setupOf } from './setup'

const url = 'https://chat.example.com/public/mcp'

test.each([
  ['planchat', 'planchat'],
  ['Müller & Co; $(chat)', 'muller-co-chat'],
  ['聊天', 'chat'],
])('the product %s is called %s in a command', (product, name) => {
  expect(setupOf(product, url).claudeCode).toBe(`claude mcp add --transport http ${name} ${url}`)
})

test('the links of the editors hold the same as their files', () => {
  const { cursor, vscode } = setupOf('planchat', url)
  const config = JSON.parse(atob(new URL(cursor.link).searchParams.get('config') ?? '')) as unknown
  expect(JSON.parse(cursor.file)).toEqual({ mcpServers: { planchat: config } })
  expect(JSON.parse(vscode.file)).toEqual({ servers: { planchat: { type: 'http', url } } })
  expect(JSON.parse(decodeURIComponent(vscode.link.split('?')[1] ?? ''))).toEqual({
    name: 'planchat',
    type: 'http',
    url,
  })
})

test.each([
  [url, true],
  ['https://10.example.com/public/mcp', true],
  ['http://chat.example.com/public/mcp', false],
  ['https://localhost:8080/public/mcp', false],
  ['https://192.168.1.4/public/mcp', false],
  ['https://chat.internal/public/mcp', false],
])('%s may be public: %s', (address, want) => {
  expect(mayBePublic(address)).toBe(want)
})
