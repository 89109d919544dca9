import { chatIn, test } from './chat'
import { checkScreen, expect } from './fixtures'

const countTo = (last: number) => Array.from({ length: last }, (_, index) => index + 1).join(' ')

test('an answer streams in, with its reasoning behind a line that opens', async ({ page, chat, hold }) => {
  const [thinking, writing] = [hold(), hold()]
  await chat.send(`Hello [[think]] Let me see. ${thinking.at} [[say]] First half ${writing.at} [[say]] second half`)
  await expect(chat.button('Thinking…')).toBeVisible()
  await thinking.release()
  await expect(chat.answers).toHaveText('First half')
  await expect(page.getByRole('status').filter({ hasText: 'Answering.' })).toBeAttached()
  await expect(chat.replies).not.toContainText('Let me see.')
  await chat.button('Reasoning').click()
  await expect(chat.replies).toContainText('Let me see.')
  await checkScreen(page, 'chat-streaming')

  await writing.release()
  await expect(chat.answers).toHaveText('First half second half')
  await expect(page.getByRole('status').filter({ hasText: 'The answer is complete.' })).toBeAttached()
  await expect(chat.button('Stop')).toBeHidden()
})

test('a reload and a second tab in mid-answer lose and double nothing', async ({ page, context, chat, hold }) => {
  const [start, end] = [hold(), hold()]
  await chat.send(`Count [[say]] 😀 ${start.at} [[pace]] 10 [[count]] 300 ${end.at} [[say]] end`)
  await expect(chat.answers).toHaveText('😀')
  await start.release()
  await expect(chat.answers).toContainText('1 2 3')
  await page.reload()
  const second = await context.newPage()
  await second.goto(page.url())

  // The reply is still held, so this text is the stream's and not the stored one that ends it.
  for (const tab of [page, second]) await expect(chatIn(tab).answers).toHaveText(/ 300\s*$/)
  for (const tab of [page, second]) await expect(chatIn(tab).answers).toHaveText(`😀 ${countTo(300)}`)
  await end.release()
  for (const tab of [page, second]) await expect(chatIn(tab).answers).toHaveText(`😀 ${countTo(300)} end`)
})

test('seven tabs share one stream, which outlives the tab that opened it', async ({ page, context, gateway, hold }) => {
  const middle = hold()
  await page.goto(gateway.url)
  await chatIn(page).send(`Tabs [[say]] Before ${middle.at} [[say]] after`)
  const tabs = await Promise.all(Array.from({ length: 6 }, () => context.newPage()))
  for (const tab of tabs) await tab.goto(page.url())
  for (const tab of tabs) await expect(chatIn(tab).answers).toHaveText('Before')
  expect(gateway.openStreams()).toBe(1)

  await page.close()
  await middle.release()
  for (const tab of tabs) await expect(chatIn(tab).answers).toHaveText('Before after')
})

test('it streams without shared workers and what plain http lacks', async ({ page, hold }) => {
  await page.addInitScript(() => {
    Reflect.deleteProperty(window, 'SharedWorker')
    Reflect.deleteProperty(Crypto.prototype, 'randomUUID')
    Reflect.deleteProperty(Navigator.prototype, 'locks')
  })
  await page.goto('/')
  await chatIn(page).send(`Plain [[say]] So far ${hold().at}`)
  await expect(chatIn(page).answers).toHaveText('So far')
  await chatIn(page).button('Stop').click()
  await expect(chatIn(page).replies).toHaveAttribute('data-status', 'stopped')
})

test('after a dropped connection and 502s it catches up, and a send meanwhile keeps its text', async ({
  page,
  gateway,
  hold,
}) => {
  const [chat, first, second] = [chatIn(page), hold(), hold()]
  await page.goto(gateway.url)
  await chat.send(`Drop [[say]] one ${first.at} [[say]] two ${second.at} [[say]] three`)
  await expect(chat.answers).toHaveText('one')

  gateway.goDown()
  await first.release()
  await expect(page.getByText('Reconnecting…')).toBeVisible()
  await chat.send('Are you there?')
  await expect(page.getByRole('alert').filter({ hasText: 'Not sent. The server can’t be reached' })).toBeVisible()
  await expect(chat.composer).toHaveValue('Are you there?')
  await expect(chat.questions).toHaveCount(1)
  await checkScreen(page, 'chat-offline')

  gateway.comeBack()
  await expect(chat.answers).toHaveText('one two')
  await expect(page.getByText('Reconnecting…')).toBeHidden()
  await second.release()
  await chat.composer.press('Enter')
  await expect(chat.answers).toHaveText(['one two three', 'You said: Are you there?'])
})

test('Stop keeps the text so far, and ends what is queued', async ({ page, chat, hold }) => {
  await chat.send(`Stop [[say]] Partial ${hold().at} [[say]] never`)
  await expect(chat.answers).toHaveText('Partial')
  await chat.send('Queued')
  await chat.button('Stop').click()
  await expect(chat.replies).toContainText(['Stopped', 'Stopped'])
  await page.reload()
  await expect(chat.answers).toHaveText(['Partial'])
})

test('messages sent during a turn show as queued, and are answered in order', async ({ page, chat, hold }) => {
  const end = hold()
  await chat.send(`Queue [[say]] Working ${end.at}`)
  await chat.send('two')
  await chat.send('three')
  await expect(chat.replies).toContainText(['Working', 'Queued', 'Queued'])
  await checkScreen(page, 'chat-queued')
  await end.release()
  await expect(chat.answers).toHaveText(['Working', 'You said: two', 'You said: three'])
})

test('only the end of the streaming message is redrawn', async ({ chat, hold }) => {
  const [start, end] = [hold(), hold()]
  await chat.ask('Earlier')
  await chat.send(
    `Redraw [[say]] # Title\n\nA finished paragraph.\n\nNumbers ${start.at} [[pace]] 2 [[count]] 100 ${end.at}`,
  )
  await expect(chat.answers.last().locator('p')).toHaveText(['A finished paragraph.', 'Numbers'])
  const changed = await chat.list.evaluateHandle((list) => {
    const texts = new Set<string>()
    new MutationObserver((records) => {
      // The reply's own status attribute follows the stored message.
      const drawn = records.filter((record) => record.attributeName !== 'data-status')
      for (const { target } of drawn) texts.add(target.textContent?.split(' ')[0] ?? '')
    }).observe(list, { subtree: true, childList: true, characterData: true, attributes: true })
    return texts
  })
  await start.release()
  await expect(chat.answers.last()).toContainText('99 100')
  expect(await changed.evaluate((texts) => [...texts])).toEqual(['Numbers'])
  await end.release()
})
