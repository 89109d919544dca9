import { readFile } from 'node:fs/promises'
import { chatIn } from './chat'
import { checkScreen, expect, phone, test } from './fixtures'
import { button } from './steps'

test.use({ as: 'admin' })

test('an admin reads the stats of a period, and exports them', async ({ page, user }) => {
  await page.goto('/')
  await chatIn(page).ask('[[count]] 50')
  await page.goto('/dashboard')
  const messages = page.getByRole('region', { name: 'Messages' })
  await expect(messages.getByRole('paragraph').first()).toHaveText(/^[1-9]/)
  await expect(page.getByRole('region', { name: 'Models, by tokens' })).toContainText('local/scripted')
  await checkScreen(page, 'stats')

  await messages.getByRole('slider').press('Home')
  await expect(messages.getByRole('slider')).toHaveAttribute('aria-valuetext', /: 0$/)

  await button(page, 'Export CSV').click()
  const downloading = page.waitForEvent('download')
  await page.getByRole('menuitem', { name: 'Users' }).click()
  expect(await readFile(await (await downloading).path(), 'utf8')).toContain(`${user.email},1,1,`)

  await page.setViewportSize(phone.viewport)
  await page.getByLabel('Period').selectOption('Custom')
  await checkScreen(page, 'stats-phone')
  await page.getByLabel('To', { exact: true }).fill('2020-01-31')
  await expect(page.getByRole('alert')).toContainText('A period goes from one date to the same or a later one')
  await page.getByLabel('From').fill('2020-01-01')
  await expect(page.getByText('Nothing happened in this period')).toBeVisible()
})
