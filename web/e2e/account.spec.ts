import { checkScreen, expect, test } from './fixtures'
import { invite, signUp } from './server'
import { chooseFromMenu, composer, field, heading, recentChats, signIn } from './steps'

test.describe('a visitor', () => {
  test.use({ as: 'visitor' })

  test('signs in, lands on the wanted page, and signs out again', async ({ page, user }) => {
    await page.goto('/chats?q=trip')
    await signIn(page, { ...user, password: 'not the password' })
    await expect(page.getByRole('alert')).toHaveText('The email address or the password is wrong.')
    await checkScreen(page, 'sign-in')

    await signIn(page, user)
    await expect(page).toHaveURL('/chats?q=trip')

    await chooseFromMenu(page, 'User menu', 'Sign out')
    await expect(page).toHaveURL('/auth/login')
    expect((await page.request.get('/api/v1/me')).status()).toBe(401)
  })

  test('sets a password by a link that works once', async ({ page, server }) => {
    const { link, email, password } = await invite(server)
    await page.goto(link)
    await field(page, 'Password').fill(password)
    await page.keyboard.press('Enter')
    await expect(page.getByRole('button', { name: 'User menu' })).toContainText(email)
    await page.goto(link)
    await expect(page.getByRole('alert')).toHaveText('This link has expired or was already used.')
    await checkScreen(page, 'set-password')
  })

  test('reads the API reference', async ({ page }) => {
    await page.goto('/api/v1/docs')
    const operation = page.locator('details', { hasText: 'Create an API token' })
    await operation.locator('summary').click()
    await expect(operation).toContainText(`curl -X POST '${new URL(page.url()).origin}/api/v1/tokens'`)
    await expect(operation.getByRole('listitem').filter({ hasText: 'scope' }).first()).toContainText('"api" | "mcp"')
    await checkScreen(page, 'reference')
  })

  test('is told when a page does not exist', async ({ page }) => {
    await page.goto('/no/such/page')
    await expect(heading(page, 'Page not found')).toBeVisible()
    await checkScreen(page, 'not-found')
  })
})

test('a session that ends in mid-use leads to sign-in and back, with the draft kept', async ({ page, user, api }) => {
  await page.goto('/')
  await composer(page).fill('Half a thought')
  await api('DELETE', '/session')

  await expect(page.getByText('Your session has ended')).toBeVisible()
  await expect(field(page, 'Email')).toHaveValue(user.email)
  await signIn(page, user)
  await expect(composer(page)).toHaveValue('Half a thought')

  await api('POST', '/conversations', {})
  await expect(recentChats(page), 'events flow again').toHaveCount(1)
})

test('the next user of a tab sees nothing of the last', async ({ page, api, server, request }) => {
  const next = await signUp(server, request)
  await api('POST', '/conversations', {})
  await page.goto('/')
  await expect(recentChats(page)).toHaveCount(1)
  await api('DELETE', '/session')

  await signIn(page, next)
  await expect(page.getByText('Your chats will appear here.')).toBeVisible()
  await expect(page.getByRole('button', { name: 'User menu' })).toContainText(next.email)
})

test('a server that cannot be reached says so, and can be tried again', async ({ page }) => {
  await page.route('**/api/v1/instance', (route) => route.abort(), { times: 1 })
  await page.goto('/chats')
  await expect(page.getByRole('alert')).toContainText('The server can’t be reached')
  await page.getByRole('button', { name: 'Try again' }).click()
  await expect(page.getByText('No chats yet')).toBeVisible()
})
