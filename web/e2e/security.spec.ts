import { createHmac } from 'node:crypto'
import { text } from 'node:stream/consumers'
import type { Page } from '@playwright/test'
import { checkScreen, expect, phone, test } from './fixtures'
import { button, confirmDeletion, heading, signIn } from './steps'

/** What an authenticator app shows, by RFC 6238. */
function appCode(key: string): string {
  const bits = [...key].map((letter) => 'ABCDEFGHIJKLMNOPQRSTUVWXYZ234567'.indexOf(letter).toString(2).padStart(5, '0'))
  const secret = Buffer.from((bits.join('').match(/.{8}/g) ?? []).map((byte) => parseInt(byte, 2)))
  const step = Buffer.alloc(8)
  step.writeUInt32BE(Math.floor(Date.now() / 30_000), 4)
  const mac = createHmac('sha1', secret).update(step).digest()
  return String((mac.readUInt32BE(mac.readUInt8(19) & 15) & 0x7fffffff) % 1e6).padStart(6, '0')
}

async function submit(page: Page, label: string, value: string) {
  const input = page.getByRole('textbox', { name: label, exact: true })
  await expect(input).toBeFocused()
  await input.fill(value)
  await page.keyboard.press('Enter')
}

async function signOut(page: Page) {
  await page.goto(new URL('/auth/logout', page.url()).href)
  await expect(heading(page, 'Sign in')).toBeVisible()
}

test.describe('on a phone', () => {
  test.use(phone)

  test('an authenticator app guards the sign-in, and each code works once', async ({ page, user }) => {
    const dialog = page.getByRole('dialog')
    await page.goto('/profile/security')
    await button(page, 'Set up').click()
    await submit(page, 'Password', user.password)
    const code = appCode(await dialog.locator('code').innerText())
    await checkScreen(page, 'totp-scan')
    await submit(page, 'Six-digit code', `${code.slice(0, 3)} ${code.slice(3)}`)

    const [file] = await Promise.all([page.waitForEvent('download'), dialog.getByText('Download').click()])
    const backupCodes = (await text(await file.createReadStream())).trim().split('\n')
    await expect(dialog.getByRole('listitem')).toHaveText(backupCodes)
    await checkScreen(page, 'totp-codes')
    await button(page, 'Done').click()
    await expect(button(page, 'Switch off')).toBeFocused()

    await signOut(page)
    await page.goto('/profile/security')
    await signIn(page, user)
    await submit(page, 'Six-digit code', code)
    await expect(page.getByRole('alert')).toHaveText('The code is wrong, or has already been used.')
    await checkScreen(page, 'totp-sign-in')
    await button(page, 'Use a backup code').click()
    await submit(page, 'Backup code', ` ${backupCodes[0]?.toUpperCase()}`)
    await expect(page.getByText('9 left')).toBeVisible()

    await button(page, 'Replace').click()
    await submit(page, 'Password', user.password)
    await button(page, 'Done').click()
    await expect(page.getByText('10 left')).toBeVisible()
    await checkScreen(page, 'totp-on')

    await button(page, 'Switch off').click()
    await submit(page, 'Password', user.password)
    await expect(page.getByText('Not set up')).toBeVisible()
  })
})

test('a passkey is added, renamed and signs in, until it is deleted', async ({ page, context, user }) => {
  const chromium = await context.newCDPSession(page)
  await chromium.send('WebAuthn.enable')
  const options = { hasResidentKey: true, hasUserVerification: true, isUserVerified: true }
  await chromium.send('WebAuthn.addVirtualAuthenticator', {
    options: { protocol: 'ctap2', transport: 'internal', ...options },
  })

  // No passkey can belong to 127.0.0.1.
  await page.goto('/profile/security')
  await page.getByRole('link', { name: 'http://localhost:' }).click()
  await signIn(page, user)
  await button(page, 'Add a passkey').click()
  await submit(page, 'Name', 'Laptop')
  await expect(page.getByRole('listitem').filter({ hasText: 'Laptop' })).toContainText('Never used')

  await button(page, 'Add a passkey').click()
  await submit(page, 'Name', 'The same device')
  await expect(page.getByRole('alert')).toHaveText('This device already has a passkey for your account.')
  await page.keyboard.press('Escape')
  await button(page, 'Rename “Laptop”').click()
  await submit(page, 'Name', 'Work laptop')
  await expect(button(page, 'Rename “Work laptop”')).toBeFocused()

  const securityPage = page.url()
  await signOut(page)
  await page.goto(securityPage)
  await button(page, 'Use a passkey').click()
  await expect(page.getByRole('listitem').filter({ hasText: 'Work laptop' })).toContainText('Last used')
  await button(page, 'Delete “Work laptop”').scrollIntoViewIfNeeded()
  await checkScreen(page, 'passkeys')

  await button(page, 'Delete “Work laptop”').click()
  await Promise.all([page.waitForResponse(/\/me\/passkeys\//), confirmDeletion(page)])
  await signOut(page)
  await button(page, 'Use a passkey').click()
  await expect(page.getByRole('alert')).toContainText('This passkey belongs to no account here')
})

test('a device that is signed out from elsewhere leaves the chat by itself', async ({
  page,
  browser,
  user,
  request,
}) => {
  const userAgent = 'Mozilla/5.0 (Android 15; Mobile; rv:142.0) Gecko/142.0 Firefox/142.0'
  const other = await browser.newPage({ userAgent })
  await other.goto('/chats')
  await signIn(other, user)
  await expect(other.getByText('No chats yet')).toBeVisible()
  const data = { email: user.email, password: user.password }
  await expect(await request.post('/api/v1/session', { data, headers: { 'User-Agent': 'curl/8.5.0' } })).toBeOK()

  await page.goto('/profile/sessions')
  await expect(page.getByRole('listitem')).toHaveText([/This device.*127\.0\.0\.1/, /curl/, /Firefox on Android/])
  await checkScreen(page, 'sessions')
  await button(page, 'Sign out Firefox on Android').click()
  await expect(other.getByText('Your session has ended')).toBeVisible()
  await other.close()

  await button(page, 'Sign out everywhere else').click()
  await button(page, 'Sign out').click()
  await expect.poll(async () => (await request.get('/api/v1/me')).status()).toBe(401)
  await expect(page.getByRole('listitem')).toHaveText([/This device/])
})
