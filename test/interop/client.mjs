// Takes an official TypeScript client from a bare 401 to a read and two writes, and prints what happened as JSON.
import { parseArgs } from 'node:util'

const text = { type: 'string' }
const { site, user, sdk } = parseArgs({ options: { site: text, user: text, sdk: text } }).values
const { Client, StreamableHTTPClientTransport, ElicitRequestSchema } =
  sdk === '1'
    ? {
        ...(await import('@modelcontextprotocol/sdk/client/index.js')),
        ...(await import('@modelcontextprotocol/sdk/client/streamableHttp.js')),
        ...(await import('@modelcontextprotocol/sdk/types.js')),
      }
    : await import('@modelcontextprotocol/client')

const seen = { steps: [], dialogs: [], results: [] }
const kept = {}
const redirectUrl = 'http://127.0.0.1:33418/callback'

const authProvider = {
  redirectUrl,
  clientMetadata: { client_name: 'TypeScript client', redirect_uris: [redirectUrl], token_endpoint_auth_method: 'none' },
  clientInformation: () => kept.client,
  saveClientInformation: (client) => void (kept.client = client),
  tokens: () => kept.tokens,
  saveTokens: (tokens) => void (kept.tokens = tokens),
  codeVerifier: () => kept.verifier,
  saveCodeVerifier: (verifier) => void (kept.verifier = verifier),
  discoveryState: () => kept.discovery,
  saveDiscoveryState: (discovery) => void (kept.discovery = discovery),
  // This is what the consent page sends when the user allows it.
  async redirectToAuthorization(page) {
    const response = await fetch(`${site}/api/v1/consent`, {
      method: 'POST',
      headers: { Authorization: user, 'Content-Type': 'application/json' },
      body: JSON.stringify({ query: page.search.slice(1), decision: 'allow' }),
    })
    kept.callback = new URL((await response.json()).url).searchParams
    seen.steps.push('consent')
  },
}

async function noteSteps(url, request) {
  const response = await fetch(url, request)
  const { pathname } = new URL(url)
  if (response.status === 401) seen.steps.push('401')
  if (pathname === '/oauth/register') seen.steps.push('register')
  if (pathname === '/oauth/token') seen.steps.push(new URLSearchParams(request.body).get('grant_type'))
  return response
}

const newTransport = () =>
  new StreamableHTTPClientTransport(new URL('/public/mcp', site), { authProvider, fetch: noteSteps })

function newClient() {
  const choices = ['accept', 'decline']
  const client = new Client(
    { name: 'interop', version: '1' },
    { capabilities: { elicitation: {} }, versionNegotiation: { mode: sdk === '2 stateless' ? 'auto' : 'legacy' } },
  )
  client.setRequestHandler(sdk === '1' ? ElicitRequestSchema : 'elicitation/create', ({ params }) => {
    seen.dialogs.push(params.message.split('\n')[0])
    return { action: choices.shift() }
  })
  return client
}

const refused = newTransport()
await newClient()
  .connect(refused)
  .catch((error) => {
    if (!kept.callback) throw error
  })
await refused.finishAuth(sdk === '1' ? kept.callback.get('code') : kept.callback)

// The server then refuses it as it does an expired one.
kept.tokens = { ...kept.tokens, access_token: 'expired' }
const [client, transport] = [newClient(), newTransport()]
await client.connect(transport)
seen.revision = transport.protocolVersion
seen.tools = (await client.listTools()).tools.map(({ name }) => name)

for (const [tool, text] of [
  ['echo', 'hello'],
  ['add_note', 'accepted'],
  ['add_note', 'declined'],
]) {
  const result = await client.callTool({
    name: 'call_tool',
    arguments: { service: 'notes', tool, arguments: { text }, reason: 'As asked.' },
  })
  seen.results.push(result.isError ? 'error' : result.content[0].text)
}
await client.close()
console.log(JSON.stringify(seen))
