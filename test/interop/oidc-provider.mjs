// Serves npm's oidc-provider for one planchat. Any name signs in, with any password, and has the role chat-admin.
import { generateKeyPairSync, randomUUID } from 'node:crypto'
import { parseArgs } from 'node:util'
import Provider from 'oidc-provider'

const { site, listen } = parseArgs({ options: { site: { type: 'string' }, listen: { type: 'string' } } }).values
const { origin, hostname, port } = new URL(`http://${listen}`)
const locked = new Set()

const provider = new Provider(origin, {
  clients: [
    {
      client_id: 'planchat',
      client_secret: 's3cret +/:%',
      grant_types: ['authorization_code', 'refresh_token'],
      redirect_uris: [`${site}/auth/callback/oidc`],
      post_logout_redirect_uris: [`${site}/auth/login`],
    },
  ],
  jwks: { keys: [generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey.export({ format: 'jwk' })] },
  cookies: { keys: [randomUUID()] },
  pkce: { required: () => true },
  rotateRefreshToken: true,
  claims: { email: ['email', 'email_verified'], profile: ['name', 'realm_access'] },
  findAccount(_, sub) {
    const claims = { sub, name: sub, email: `${sub}@example.com`, email_verified: true }
    if (!locked.has(sub))
      return { accountId: sub, claims: () => ({ ...claims, realm_access: { roles: ['chat-admin'] } }) }
  },
})

// POST /lock/NAME does what an organisation does when someone leaves.
provider.use(async (context, next) => {
  if (context.method !== 'POST' || !context.path.startsWith('/lock/')) return next()
  locked.add(context.path.slice('/lock/'.length))
  context.status = 204
})

provider.listen(Number(port), hostname, () => console.log(`Listening at ${origin}`))
