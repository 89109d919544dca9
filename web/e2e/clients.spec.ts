import { createHash } from 'node:crypto'
import type { APIRequestContext, Page } from '@playwright/test'
import { checkScreen, expect, phone, test } from './fixtures'
import { button, heading, signIn } from './steps'

const redirectUri = 'https://claude.example/callback'
const verifier = 'a-verifier-that-is-as-long-as-the-standard-demands'

/** Registers a client, whose site the browser never really reaches, and gives the page that it sends the user to. */
async function register(page: Page, request: APIRequestContext) {
  await page.route(`${redirectUri}?*`, (route) => route.fulfill({ body: 'Back at the client' }))
  const data = { client_name: 'Claude', redirect_uris: [redirectUri], token_endpoint_auth_method: 'none' }
  const { client_id } = (await (await request.post('/oauth/register', { data })).json()) as { client_id: string }
  const consentPage = (changes = {}) =>
    `/oauth/authorize?${new URLSearchParams({
      client_id,
      redirect_uri: redirectUri,
      response_type: 'code',
      state: 'a+b &c',
      code_challenge: createHash('sha256').update(verifier).digest('base64url'),
      code_challenge_method: 'S256',
      ...changes,
    })}`
  return { client_id, consentPage }
}

async function answerAtClient(page: Page) {
  await page.waitForURL(`${redirectUri}?*`)
  return Object.fromEntries(new URL(page.url()).searchParams)
}

test.describe(() => {
  test.use({ as: 'visitor' })

  test('a user connects a client, approves its call by a link, and disconnects it', async ({ page, request, user }) => {
    const { client_id, consentPage } = await register(page, request)
    await page.goto(consentPage())
    await signIn(page, user)
    await expect(page.getByText(`Claude wants to use planchat as ${user.email}`)).toBeVisible()
    await expect(page.getByRole('definition')).toHaveText('claude.example')
    await checkScreen(page, 'consent')
    await button(page, 'Allow').press('Enter')
    const { code = '', state } = await answerAtClient(page)
    expect(state).toBe('a+b &c')

    const form = { grant_type: 'authorization_code', client_id, code, code_verifier: verifier }
    const tokens = (await (await request.post('/oauth/token', { form })).json()) as { access_token: string }
    const call = (tool: string) =>
      request.post('/public/mcp', {
        headers: { Authorization: `Bearer ${tokens.access_token}`, Accept: 'application/json, text/event-stream' },
        data: {
          jsonrpc: '2.0',
          id: 1,
          method: 'tools/call',
          params: { name: 'call_tool', arguments: { service: 'notes', tool, arguments: {}, reason: 'You asked' } },
        },
      })
    const buy = async () => (await call('buy')).text()
    expect(await buy()).toContain('Refused')

    await page.goto('/settings/clients')
    await expect(page.getByText(/claude\.example · Connected now · Last used now/)).toBeVisible()
    await checkScreen(page, 'clients')
    await page.getByRole('radio', { name: 'Claude' }).press('ArrowLeft')
    await expect(page.getByText('.vscode/mcp.json')).toBeVisible()
    const saved = page.waitForResponse((response) => response.request().method() === 'PUT')
    await page.getByRole('switch', { name: 'Purchases from MCP clients' }).press('Space')
    await saved

    const [link = ''] = /http:[^ ]+\/inbox\/[\w-]+/.exec(await buy()) ?? []
    await page.goto(link)
    await expect(page.getByRole('group', { name: 'Claude wants to run buy on notes' })).toContainText('€9.90')
    await checkScreen(page, 'client-approval')
    await button(page, 'Allow purchase').click()
    await expect(page.getByText('Go back to Claude')).toBeVisible()
    await checkScreen(page, 'client-approval-settled')
    expect(await buy()).toContain('buy done')
    await page.reload()
    await expect(page.getByText('This is no longer open')).toBeVisible()

    await page.goto('/settings/clients')
    await expect(page.getByRole('switch')).toBeChecked()
    await button(page, 'Disconnect Claude').click()
    await button(page, 'Disconnect').click()
    await expect(page.getByText('No client is connected')).toBeVisible()
    await expect.poll(async () => (await call('quote')).status()).toBe(401)
  })
})

test.describe('on a phone, in German', () => {
  test.use({ ...phone, locale: 'de-DE' })

  test('a request is denied, or is shown to be at fault', async ({ page, request }) => {
    const { consentPage } = await register(page, request)
    await page.goto(consentPage())
    await expect(button(page, 'Ablehnen')).toBeVisible()
    await checkScreen(page, 'consent-phone')
    await button(page, 'Ablehnen').click()
    expect(await answerAtClient(page)).toMatchObject({ error: 'access_denied' })

    await page.goto(consentPage({ code_challenge_method: 'plain' }))
    await button(page, 'Zurück zu claude.example').click()
    expect(await answerAtClient(page)).toMatchObject({ error: 'invalid_request' })

    await page.goto(consentPage({ redirect_uri: 'https://other.example/' }))
    await expect(heading(page, 'Diese App lässt sich nicht verbinden')).toBeVisible()
    await expect(page.getByRole('alert')).toContainText('nicht registriert')
    await checkScreen(page, 'consent-refused-phone')

    await page.goto('/settings/clients')
    await page.getByRole('radio', { name: 'Cursor' }).check()
    await page.getByRole('button', { name: 'API-Token' }).click()
    await page.getByRole('switch').scrollIntoViewIfNeeded()
    await checkScreen(page, 'clients-phone')
  })
})
