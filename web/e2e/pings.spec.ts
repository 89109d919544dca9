import { chatIn } from './chat'
import { checkScreen, expect, phone, test } from './fixtures'
import { signUp } from './server'
import { button, field } from './steps'
import { builtin } from './tools'

test('staff answer a ping live, from the button and from the assistant', async ({ page, browser, server, user }) => {
  const office = await browser.newContext({ baseURL: server.url })
  const admin = await signUp(server, office.request, { admin: true })
  const desk = await office.newPage()
  await desk.goto('/dashboard/pings')
  await page.goto('/')
  const chat = chatIn(page)
  await chat.ask('My VPN is down')

  await button(page, 'Call for staff').click()
  await field(page, 'What do you need help with?').fill('The VPN refuses <b>me</b>')
  await checkScreen(page, 'ping-dialog')
  await button(page, 'Call').click()
  await expect(page.locator('[data-ping=called]')).toContainText('Waiting')

  const row = desk.getByRole('link', { name: user.name }).filter({ hasText: 'The VPN refuses <b>me</b>' })
  await expect(row).toBeVisible()
  await checkScreen(desk, 'pings')
  await row.click()
  await button(desk, 'Claim').click()
  await expect(page.locator('[data-ping=called]')).toContainText(`With ${admin.name}`)
  await button(desk, 'Read the conversation').click()
  await expect(desk.locator('article[data-role=user]')).toContainText('My VPN is down')
  await field(desk, 'Reply').fill('Try gateway two.')
  await field(desk, 'Reply').press('Control+Enter')
  await expect(page.locator('[data-ping=reply]')).toContainText(admin.name)
  await expect(page.locator('[data-ping=reply]')).toContainText('Try gateway two.')
  await checkScreen(desk, 'ping')
  await desk.setViewportSize(phone.viewport)
  await checkScreen(desk, 'ping-phone')
  await button(desk, 'Resolve').click()
  await expect(page.locator('[data-ping=closed]')).toContainText('Resolved')
  await office.close()

  await chat.ask(builtin('ping_staff', { reason: 'It is down again' }))
  await expect(page.locator('[data-ping=called]').last()).toContainText('The assistant called for staff')
  await page.setViewportSize(phone.viewport)
  await checkScreen(page, 'ping-chat-phone')
  await button(page, 'Your call for staff').click()
  await button(page, 'Withdraw').click()
  await expect(page.locator('[data-ping=closed]').last()).toContainText('Withdrawn')
})
