import { randomUUID } from 'node:crypto'
import { chatIn, test } from './chat'
import { checkScreen, expect, phone } from './fixtures'

test('the empty chat greets, and a suggestion starts a conversation', async ({ page, chat }) => {
  await expect(page.getByText('How can I help, Ada?')).toBeVisible()
  await expect(chat.composer).toBeFocused()
  await checkScreen(page, 'chat-empty')
  await chat.button('Plan a trip').click()
  await expect(chat.answers).toHaveText('You said: Plan three days in Lisbon')
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('Plan three days in Lisbon')
  await expect(chat.composer).toBeFocused()

  await chat.replies.getByRole('button', { name: 'Copy' }).click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('You said: Plan three days in Lisbon')
  await chat.button('Details').click()
  await expect(chat.replies).toContainText(/\d+ tokens in, \d+ out/)
})

test('the composer grows, keeps a draft per chat, and sends the user’s text as it is', async ({ page, chat }) => {
  const height = async () => (await chat.composer.boundingBox())?.height ?? 0
  const oneLine = await height()
  await chat.composer.pressSequentially('**a** <b>b</b>')
  await chat.composer.press('Shift+Enter')
  await chat.composer.pressSequentially('$c$')
  expect(await height()).toBeGreaterThan(oneLine)
  await chat.composer.press('Enter')
  await expect(page).toHaveURL(/\/c\//)
  expect(await chat.questions.innerText()).toBe('**a** <b>b</b>\n$c$')
  expect(await height()).toBe(oneLine)

  await chat.composer.fill('Half a thought')
  await page.reload()
  await expect(chat.composer).toHaveValue('Half a thought')
  await page.getByRole('link', { name: 'New chat' }).click()
  await expect(chat.composer).toHaveValue('')
  await page.goBack()
  await expect(chat.composer).toHaveValue('Half a thought')
})

test('a long message is folded until the user asks for all of it', async ({ chat }) => {
  await chat.ask(`${'A pasted line\n'.repeat(100)}The end [[say]] Read.`)
  await expect(chat.questions).not.toContainText('The end')
  await chat.button('Show all').click()
  await expect(chat.questions).toContainText('The end')
})

test('edit and regenerate make branches, which the arrows and other tabs follow', async ({ page, context, chat }) => {
  await chat.ask('first')
  await chat.ask('follow-up')
  const other = await context.newPage()
  await other.goto(page.url())

  await chat.button('Edit').first().click()
  const editor = page.getByRole('textbox', { name: 'Edit message' })
  await expect(editor).toHaveValue('first')
  await checkScreen(page, 'chat-edit')
  await editor.fill('second')
  await editor.press('Enter')
  for (const tab of [page, other]) await expect(chatIn(tab).answers).toHaveText(['You said: second'])

  await chat.button('Regenerate').click()
  await expect(chat.replies.getByRole('group', { name: 'Version 2 of 2' })).toBeVisible()
  await expect(chat.replies).toHaveAttribute('data-status', 'done')

  await chat.button('Previous version').first().click()
  for (const tab of [page, other]) await expect(chatIn(tab).questions).toHaveText(['first', 'follow-up'])
  await expect(chat.button('Previous version')).toBeFocused()
  await page.reload()
  await expect(chat.answers).toHaveText(['You said: first', 'You said: follow-up'])
})

test('the model is chosen per message, and is the default for its edit and regeneration', async ({ page, chat }) => {
  const modelsShown = chat.replies.getByTitle('Regenerate with another model')
  const [usual, mini] = [/^scripted(?!.mini)/i, /^scripted.mini/i]
  await chat.ask('one')
  await page.getByRole('button', { name: /^Model: / }).click()
  await expect(page.getByRole('group', { name: 'local' }).getByRole('option')).toHaveCount(2)
  await checkScreen(page, 'chat-picker')
  await page.getByRole('combobox').fill('MINI')
  await expect(page.getByRole('option')).toHaveCount(1)
  await page.keyboard.press('Enter')
  await expect(chat.composer).toBeFocused()
  await chat.ask('two')
  await expect(modelsShown).toHaveText([usual, mini])

  await chat.button('Regenerate').first().click()
  await expect(modelsShown).toHaveText([usual])
  await chat.button('Edit').click()
  await page.getByRole('textbox', { name: 'Edit message' }).press('Enter')
  await expect(modelsShown).toHaveText([usual])

  await modelsShown.click()
  await page.getByRole('option', { name: mini }).click()
  await expect(modelsShown).toHaveText([mini])
})

test('a failed reply says why, links to the settings, and Retry answers', async ({ page, chat }) => {
  await chat.send(`${randomUUID()} [[fail-once]] [[say]] It works now`)
  await expect(chat.replies.getByRole('alert')).toContainText('The provider reported an error.')
  await expect(page.getByRole('link', { name: 'Model settings' })).toHaveAttribute('href', '/settings/models')
  await checkScreen(page, 'chat-failed')
  await chat.button('Retry').click()
  await expect(chat.answers).toHaveText('It works now')

  await chat.send('Key [[fail]] 401')
  await expect(chat.replies.last()).toContainText('The provider did not accept the API key.')
  await chat.ask('Long [[say]] Cut o [[finish]] length')
  await expect(chat.replies.last()).toContainText('reached the model’s length limit')
})

test('an answer that came while away is unread until it is seen', async ({ page, chat, hold, api }) => {
  const end = hold()
  await chat.send(`Away ${end.at} [[say]] Here it is`)
  const path = `/conversations/${chat.id()}`
  const isUnread = async () => (await api<{ unread: boolean }>('GET', path)).unread
  await page.getByRole('link', { name: 'New chat' }).click()
  await end.release()
  await expect.poll(isUnread).toBe(true)
  await page.goBack()
  await expect(chat.answers).toHaveText('Here it is')
  await expect.poll(isUnread).toBe(false)
})

test('a chat that is deleted elsewhere, or was never there, says so', async ({ page, chat, api }) => {
  await chat.ask('Doomed')
  await api('DELETE', `/conversations/${chat.id()}`)
  await expect(page.getByText('This chat was deleted')).toBeVisible()
  await checkScreen(page, 'chat-deleted')
  for (const id of [chat.id(), 'not-an-id']) {
    await page.goto(`/c/${id}`)
    await expect(page.getByText('This chat was not found')).toBeVisible()
  }
})

test.describe('on a phone', () => {
  test.use(phone)

  test('the chat and the model picker fit', async ({ page, chat }) => {
    await checkScreen(page, 'chat-empty-phone')
    await chat.ask(`A long word: ${'x'.repeat(80)}`)
    expect(await chat.list.evaluate((list) => list.scrollWidth)).toBe(390)
    await chat.button('Model and tools: scripted').tap()
    await checkScreen(page, 'toolbar-phone')
    await chat.button('Model: scripted').tap()
    await expect(page.getByRole('dialog', { name: 'Models' })).toBeInViewport({ ratio: 1 })
    await checkScreen(page, 'chat-phone')
    await page.getByRole('option', { name: 'scripted-mini' }).tap()
    await chat.button('Done').tap()
    await expect(chat.button('Model and tools: scripted-mini')).toBeFocused()
    await page.getByRole('button', { name: 'New chat' }).tap()
    await expect(page).toHaveURL('/')
  })
})
