import { checkScreen, expect, test } from './fixtures'
import { button, chooseFromMenu, confirmDeletion, expectToast, field, heading } from './steps'

test('name, theme and language apply at once and are kept', async ({ page, user }) => {
  await page.goto('/chats')
  await chooseFromMenu(page, 'User menu', 'Profile')
  await expect(field(page, 'Email')).toHaveValue(user.email)
  await expect(field(page, 'Email')).not.toBeEditable()
  await checkScreen(page, 'profile')

  await page.getByRole('radio', { name: 'Dark' }).check()
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')
  await field(page, 'Name').fill('Ada King')
  await button(page, 'Save').click()
  await expectToast(page, 'Your name was saved.')
  await Promise.all([page.waitForResponse(/\/me$/), field(page, 'Language').selectOption('Deutsch')])
  await page.getByRole('link', { name: 'Zurück zum Chat' }).click()
  await expect(heading(page, 'Alle Chats')).toBeVisible()

  await page.evaluate(() => localStorage.clear())
  await page.reload()
  await expect(page.getByRole('button', { name: 'Benutzermenü' })).toContainText('Ada King')
  await expect(page.locator('html')).toHaveAttribute('lang', 'de')
  await expect(page.locator('html')).toHaveAttribute('data-theme', 'dark')

  await page.route('**/assets/*.js', (route) => route.fulfill({ contentType: 'text/javascript', body: '' }))
  await page.reload()
  await expect(page.locator('html'), 'the theme is set before the app runs').toHaveAttribute('data-theme', 'dark')
})

test('a changed password signs in, and a wrong current one is refused', async ({ page, user, request }) => {
  const password = 'a new long password'
  await page.goto('/profile/security')
  await field(page, 'Current password').fill('not the password')
  await field(page, 'New password').fill(password)
  await button(page, 'Change password').click()
  await expect(page.getByRole('alert')).toHaveText('That is not your current password.')

  await field(page, 'Current password').fill(user.password)
  await button(page, 'Change password').click()
  await expectToast(page, 'Your password was changed.')
  await expect(await request.post('/api/v1/session', { data: { email: user.email, password } })).toBeOK()
})

test('a token is shown once, and works until it is deleted', async ({ page, request }) => {
  await page.goto('/profile/security')
  await expect(page.getByText('No tokens yet')).toBeVisible()
  await button(page, 'New token').click()
  await page.keyboard.type('Nightly report')
  await page.keyboard.press('Enter')
  await button(page, 'Copy').click()
  await checkScreen(page, 'token-secret')
  const secret = await page.evaluate(() => navigator.clipboard.readText())
  const status = async () =>
    (await request.get('/api/v1/me', { headers: { Authorization: `Bearer ${secret}` } })).status()
  expect(await status()).toBe(200)

  await button(page, 'Done').click()
  await expect(page.getByRole('listitem').last()).toContainText('Nightly report')
  await expect(page.getByText(secret)).toBeHidden()
  await checkScreen(page, 'security')

  await button(page, 'Delete “Nightly report”').click()
  await confirmDeletion(page)
  await expect(page.getByText('No tokens yet')).toBeVisible()
  await expect.poll(status).toBe(401)
})

test.describe('a German browser', () => {
  test.use({ as: 'visitor', locale: 'de-DE' })

  test('is spoken to in German, refusals too', async ({ page, user }) => {
    await page.goto('/settings')
    await field(page, 'E-Mail').fill(user.email)
    await field(page, 'Passwort').fill('falsches Passwort')
    await button(page, 'Anmelden').click()
    await expect(page.getByRole('alert')).toHaveText('Die E-Mail-Adresse oder das Passwort ist falsch.')
    await field(page, 'Passwort').fill(user.password)
    await button(page, 'Anmelden').click()
    await expect(page.getByText('2 Modelle')).toBeVisible()
    await expect(page).toHaveTitle('Modelle · planchat')
    await checkScreen(page, 'german')
  })
})
