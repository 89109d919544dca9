import { chatIn } from './chat'
import { checkScreen, expect, phone, test } from './fixtures'
import { signUp } from './server'
import { button, heading } from './steps'

const timeZone = 'Pacific/Auckland'

// An answer of 1,000 words costs a dollar.
const config = (modelUrl: string) => `
chat.titles = false
budgets = [{ per = "hour", cost = 1.0 }, { per = "month", tokens = 20_000 }]

[[providers]]
name = "local"
base_url = "${modelUrl}"
models = [{ id = "scripted", input_price = 0.0, output_price = 1000.0 }, { id = "scripted-mini" }]
`

test.use({ as: 'visitor', timezoneId: timeZone })

test('a user sees what they use, is warned, and learns when their limit lifts', async ({ page, install, model }) => {
  const server = await install(config(model.baseUrl))
  await signUp(server, page.request, { admin: true })
  const api = `${server.url}/api/v1`
  const read = async (path: string) => (await page.request.get(api + path)).json()
  const chat = chatIn(page)

  await page.goto(`${server.url}/settings/usage`)
  await expect(page.getByText('Nothing used yet')).toBeVisible()
  await expect.poll(() => read('/me')).toMatchObject({ time_zone: timeZone, browser_language: 'en-US' })

  await page.getByRole('link', { name: 'Back to chat' }).click()
  await chat.ask('[[count]] 950')
  await button(page, 'Details').click()
  await expect(chat.replies).toContainText(/tokens in, 950 out · \$0\.95/)
  await expect(page.getByText('You are close to your usage limit, with $0.05 left.')).toBeVisible()
  await page.request.post(`${api}/conversations/${chat.id()}/messages`, {
    data: { text: 'This one has no price', model: 'local/scripted-mini' },
  })
  await expect(chat.replies.nth(1)).toHaveAttribute('data-status', 'done')
  await page.request.post(`${api}/conversations/${chat.id()}/messages`, {
    data: { text: '[[count]] 50', model: 'local/scripted' },
  })
  await expect(chat.replies.nth(2)).toHaveAttribute('data-status', 'done')

  await expect(page.locator('form').getByText('You have reached your usage limit.')).toBeVisible()
  await chat.send('One more')
  await expect(chat.replies.nth(3)).toHaveAttribute('data-status', 'failed')
  const minuteOf = (time: string, locale: string) =>
    new Date(Math.ceil(Date.parse(time) / 60_000) * 60_000)
      .toLocaleTimeString(locale, { timeStyle: 'short', timeZone })
      .replace(/\s/, '\\s')
  const retryAt: string = (await read(`/conversations/${chat.id()}/messages`)).items.at(-1).error.retry_at
  await expect(chat.replies.nth(3)).toContainText(new RegExp(`It lifts (today|tomorrow) at ${minuteOf(retryAt, 'en')}`))
  await checkScreen(page, 'usage-reached')

  await chat.replies.getByRole('link', { name: 'See usage' }).press('Enter')
  await expect(heading(page, 'Usage')).toBeVisible()
  await expect(page.getByRole('meter', { name: 'Cost per hour' })).toHaveAttribute('aria-valuenow', '100')
  await expect(page.getByRole('row', { name: 'Total' })).toContainText('$1.00')
  await checkScreen(page, 'usage')

  await page.setViewportSize(phone.viewport)
  await page.request.patch(`${api}/me`, { data: { language: 'de' } })
  await expect(page.getByText('1,00 $ von 1,00 $ verbraucht')).toBeVisible()
  await checkScreen(page, 'usage-phone')
  await page.goBack()
  await expect(chat.replies.nth(3)).toContainText(new RegExp(`(heute|morgen) um ${minuteOf(retryAt, 'de')}`))
})
