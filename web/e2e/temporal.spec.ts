import { chatIn } from './chat'
import { expect, test } from './fixtures'

test.use({ as: 'admin' })

test('an admin finds a conversation in the Temporal UI, which offers no way to change it', async ({ page }) => {
  const chat = chatIn(page)
  await page.goto('/')
  await chat.ask('Hello')
  const id = chat.id()

  const list = `namespaces/default/workflows?query=${encodeURIComponent(`WorkflowId="conversation/${id}"`)}`
  await expect.poll(async () => (await page.request.get(`/temporal/api/v1/${list}`)).text()).toContain(id)
  await page.goto(`/temporal/${list}`)
  const link = page.getByRole('link', { name: `conversation/${id}` })
  await expect(link).toBeVisible()
  await link.click()
  await expect(page.getByText('Advance').first()).toBeVisible()
  await expect(page.getByRole('button', { name: 'Request Cancellation' })).toBeDisabled()
})
