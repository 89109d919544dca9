import type { Page } from '@playwright/test'
import { checkScreen, expect, phone, test } from './fixtures'
import { signUp } from './server'
import { button, chooseFromMenu, expectToast, field, heading, signIn } from './steps'

const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true })
const row = (page: Page, text: string) => page.getByRole('main').getByRole('listitem').filter({ hasText: text })
const agree = (page: Page, name: string) => page.getByRole('alertdialog').getByRole('button', { name }).click()

test('a newcomer signs up, waits, is approved and disabled, resets the password and leaves', async ({
  page,
  browser,
  install,
}) => {
  const server = await install('[signup]\npolicy = "domain"\ndomains = ["example.com"]\napproval = true')
  await signUp(server, page.request, { admin: true })
  const grace = await browser.newPage({ ...phone, baseURL: server.url })
  const email = 'grace@example.com'

  /** With no mail set up, the log has the links. */
  async function openLoggedLink(path: string) {
    const pattern = new RegExp(`${server.url}${path}#token=\\w+`)
    await expect.poll(server.output).toMatch(pattern)
    await grace.goto(pattern.exec(server.output())?.[0] ?? '')
  }

  await test.step('sign up', async () => {
    await grace.goto('/')
    await field(grace, 'Email').fill(email)
    await link(grace, 'Create an account').click()
    await button(grace, 'Send link').click()
    await expect(grace.getByText(`If ${email} can have an account here`)).toBeVisible()
    await expect(grace.getByText('This server has no mail set up')).toBeVisible()
    await checkScreen(grace, 'sign-up')

    await openLoggedLink('/auth/join')
    await field(grace, 'Name').fill('Grace Hopper')
    await field(grace, 'Password').fill('the first password')
    await grace.keyboard.press('Enter')
    await expect(heading(grace, 'Waiting for approval')).toBeVisible()
    await grace.goto('/dashboard')
    await expect(heading(grace, 'Waiting for approval')).toBeVisible()
  })

  await test.step('invite and approve', async () => {
    await page.goto(server.url)
    await chooseFromMenu(page, 'User menu', 'Dashboard')
    await page.getByRole('link', { name: 'Users' }).click()
    await button(page, 'Invite').click()
    await page.keyboard.type('Guest@else.example')
    await page.keyboard.press('Enter')
    await expectToast(page, 'guest@else.example is invited.')
    await expect(row(page, email)).toContainText('Waiting for approval')
    await checkScreen(page, 'users')
    await chooseFromMenu(page, 'Options for the invitation', 'Withdraw')
    await expect(row(page, 'guest@')).toBeHidden()

    await button(page, `Approve ${email}`).click()
    await expect(button(page, `Options for ${email}`)).toBeFocused()
    await expect(grace, 'the dashboard is for admins').toHaveURL('/')
  })

  await test.step('disable and enable', async () => {
    await chooseFromMenu(page, `Options for ${email}`, 'Disable')
    await agree(page, 'Disable')
    await expect(grace.getByText('Your session has ended')).toBeVisible()
    await signIn(grace, { email, password: 'the first password' })
    await expect(grace.getByRole('alert')).toContainText('This account has been disabled')

    await field(page, 'Status').selectOption('Disabled')
    await expect(row(page, '@example.com')).toHaveCount(1)
    await Promise.all([page.waitForResponse(/admin\/users\//), chooseFromMenu(page, `Options for ${email}`, 'Enable')])
  })

  await test.step('reset the password', async () => {
    await link(grace, 'Forgot password?').click()
    await button(grace, 'Send link').click()
    await openLoggedLink('/auth/password')
    await field(grace, 'Password').fill('the second password')
    await grace.keyboard.press('Enter')
    await expect(grace).toHaveURL('/')
  })

  await test.step('leave', async () => {
    await page.goto(`${server.url}/profile/danger`)
    await button(page, 'Delete account').click()
    await agree(page, 'Send the link')
    await expect(page.getByRole('alert')).toContainText('The server would have no admin left.')
    await checkScreen(page, 'danger-zone')

    await grace.goto('/profile/danger')
    await button(grace, 'Delete account').click()
    await agree(grace, 'Send the link')
    await openLoggedLink('/auth/delete')
    await button(grace, 'Delete for good').click()
    await expect(heading(grace, 'Your account is deleted')).toBeVisible()
    await link(page, 'Open Users').click()
    await expect(row(page, '@example.com')).toHaveCount(1)
  })
  await grace.close()
})

test('a team is created, joined, handed over and left', async ({ page, browser, server, user }) => {
  const other = await browser.newPage({ ...phone, baseURL: server.url, locale: 'de-DE' })
  const { email } = await signUp(server, other.request)

  await page.goto('/settings/teams')
  await button(page, 'New team').click()
  await page.keyboard.type('Research')
  await page.keyboard.press('Enter')
  await expect(heading(page, 'Research')).toBeVisible()
  await button(page, 'Invite').click()
  await page.keyboard.type(email)
  await page.keyboard.press('Enter')
  await expectToast(page, `${email} is invited.`)

  await other.goto('/settings/teams')
  await expect(row(other, 'Research')).toContainText('Eingeladen von')
  await checkScreen(other, 'teams')
  await button(other, 'Beitreten').click()
  await other.getByRole('link', { name: 'Research 2 Mitglieder' }).click()

  await page.reload()
  await chooseFromMenu(page, `Options for ${user.email}`, 'Remove admin role')
  await expectToast(page, 'A team would have no admin left.')
  await expect(row(page, user.email), 'the refused change is taken back').toContainText('Admin')
  await Promise.all([page.waitForResponse(/members\//), chooseFromMenu(page, `Options for ${email}`, 'Make admin')])
  await checkScreen(page, 'team')
  await chooseFromMenu(page, 'Team options', 'Leave team')
  await agree(page, 'Leave team')
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([/Personal/])

  await other.reload()
  await chooseFromMenu(other, 'Team-Optionen', 'Team löschen')
  await agree(other, 'Team löschen')
  await expect(other.getByRole('main').getByRole('listitem')).toHaveText([/Persönlich/])
  await other.close()
})
