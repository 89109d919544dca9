import type { Locator } from '@playwright/test'
import { chatIn, test } from './chat'
import { expect } from './fixtures'

const paragraphs = (name: string) => Array.from({ length: 40 }, (_, index) => `${name}${index + 1}`).join('\n\n')
const topOf = async (locator: Locator) => Math.round((await locator.boundingBox())?.y ?? NaN)

test('the view follows the stream until the user scrolls up, and again from the button', async ({
  page,
  chat,
  hold,
}) => {
  const [first, second] = [hold(), hold()]
  const line = (text: string) => chat.answers.getByText(text, { exact: true })
  await chat.send(
    `Scroll [[say]] ${paragraphs('a')} ${first.at} [[say]] ${paragraphs('b')} ${second.at} [[say]] ${paragraphs('c')}`,
  )
  await expect(line('a40')).toBeInViewport()

  await chat.list.hover()
  await page.mouse.wheel(0, -600)
  await expect(line('a40')).not.toBeInViewport()
  await first.release()
  await expect(line('b40')).toBeAttached()
  await expect(line('a20')).toBeInViewport()

  await chat.button('Scroll to the end').click()
  await expect(line('b40')).toBeInViewport()
  await second.release()
  await expect(line('c40')).toBeInViewport()
  await expect(chat.button('Scroll to the end')).toBeHidden()
})

test('older messages load on scrolling up, without a jump', async ({ page, api }) => {
  const chat = chatIn(page)
  const { id } = await api('POST', '/conversations', {})
  const status = async () => (await api<{ status: string }>('GET', `/conversations/${id}`)).status
  for (let turn = 1; turn <= 30; turn++) {
    await api('POST', `/conversations/${id}/messages`, { text: `Question ${turn}` })
    if (turn % 5 === 0) await expect.poll(status, { intervals: [50] }).toBe('idle')
  }
  let deliverOlder = () => {}
  const measured = new Promise<void>((resolve) => (deliverOlder = resolve))
  await page.route(/messages\?.*cursor=/, (route) => measured.then(() => route.continue()))

  await page.goto(`/c/${id}`)
  await expect(chat.answers.last().locator('p')).toBeInViewport()
  await expect(chat.questions).toHaveCount(25)
  await chat.list.evaluate((list) => list.scrollTo(0, 0))
  const oldestShown = chat.questions.getByText('Question 6', { exact: true })
  const before = await topOf(oldestShown)
  deliverOlder()
  await expect(chat.questions).toHaveCount(30)
  expect(Math.abs((await topOf(oldestShown)) - before)).toBeLessThanOrEqual(1)
})
