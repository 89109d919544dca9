import { chatIn } from './chat'
import { expect, test } from './fixtures'

test.use({ as: 'admin' })

test('an admin finds a conversation in the Temporal UI, which offers no way to change it', async ({ page, consoleErrors }) => {
  const chat = chatIn(page)
  await page.goto('/')
  await chat.ask('Hello')
  const id = chat.id()

  const query = encodeURIComponent(`PlanchatConversation="${id}"`)
  const link = page.getByRole('link', { name: `conversation/${id}` })
  await expect(async () => {
    await page.goto(`/temporal/namespaces/default/workflows?query=${query}`)
    await expect(link).toBeVisible({ timeout: 3000 })
  }).toPass()
  await page.screenshot({ path: '/tmp/team/t1.png' })
  await link.click()
  await expect(page.getByText('Advance').first()).toBeVisible()
  await page.screenshot({ path: '/tmp/team/t2.png' })
  await expect(page.getByRole('button', { name: 'Request Cancellation' })).toBeDisabled()
  expect(consoleErrors).toEqual([])
})
