import { test } from './chat'
import { checkScreen, expect, phone } from './fixtures'
import { field } from './steps'
import { builtin, call, calls, cards, press } from './tools'

test('approvals are decided in the chat, by a message, and in the inbox', async ({ page, context, chat }) => {
  await chat.send(
    call('add_note', { text: 'invoice\u202efdp.exe' }, 'File the invoice') +
      call('delete_note', { id: '7' }, 'Remove the duplicate'),
  )
  await expect(cards(page)).toHaveCount(2)
  await page.reload()
  await expect(cards(page).first()).toHaveAccessibleName('The assistant wants to run add_note on notes')
  await expect(cards(page).locator('mark')).toHaveText('\\u202e')
  await expect(page.getByRole('img', { name: 'Waiting for you' })).toBeVisible()
  await expect(page.getByRole('link', { name: 'Inbox 2 waiting' })).toBeVisible()
  await checkScreen(page, 'approvals')

  await chat.button('Allow for this chat').press('Enter')
  await expect(cards(page)).toBeFocused()
  await press(page, 'Add a note')
  await field(page, 'Note for the model').fill('Keep it for now')
  await press(page, 'Deny')
  await expect(chat.answers).toContainText('Keep it for now')
  await expect(calls(page)).toContainText(['Done', 'Denied'])
  await expect(calls(page).last().getByRole('button')).toBeFocused()

  await chat.ask(call('add_note', { text: 'No need to ask' }))
  await expect(chat.answers.last()).toHaveText('Result: added: No need to ask')

  await chat.send(call('delete_note', { id: '8' }))
  await expect(page.getByText('A message denies the call')).toBeVisible()
  await chat.send('Archive it instead')
  await expect(calls(page).last()).toContainText(/Denied.*Archive it instead/)
  await expect(chat.button('Stop')).toBeHidden()
  await expect(chat.replies.last()).toHaveAttribute('data-status', 'done')

  const inbox = await context.newPage()
  await inbox.goto('/inbox')
  await expect(inbox.getByText('Nothing is waiting for you')).toBeVisible()
  await checkScreen(inbox, 'inbox-empty')
  await chat.send(call('buy', {}, 'You wanted the team plan'))
  await expect(cards(inbox)).toContainText('€9.90 per month')
  await checkScreen(inbox, 'inbox')
  await press(inbox, 'Allow purchase')
  await expect(calls(page).last()).toHaveAttribute('data-status', 'done')
  await expect(page.getByRole('link', { name: 'Inbox', exact: true })).toBeVisible()
})

test('questions take a choice, a message, a form and a link', async ({ page, chat }) => {
  await chat.send(builtin('ask_question', { question: 'Which room?', choices: ['The attic', 'The garden'] }))
  await expect(cards(page)).toContainText('Which room?')
  await checkScreen(page, 'question')
  await press(page, 'The garden')
  await expect(chat.answers).toContainText('The garden')

  await chat.send(builtin('ask_question', { question: 'Which day?' }))
  await expect(chat.composer).toHaveAttribute('placeholder', 'Type your answer')
  await chat.send('Friday')
  await expect(calls(page).last()).toContainText(/Asked you.*Which day\?.*Friday/)
  await expect(chat.button('Stop')).toBeHidden()

  await chat.send(call('ask_form'))
  await press(page, 'Submit')
  await expect(field(page, 'Name')).toBeFocused()
  await field(page, 'Name').fill('Ada')
  await field(page, 'Seats (optional)').fill('3')
  await field(page, 'Size (optional)').selectOption('large')
  await page.getByRole('switch', { name: 'Urgent' }).click()
  await checkScreen(page, 'question-form')
  await press(page, 'Submit')
  await expect(chat.answers.last()).toContainText('accept {"name":"Ada","seats":3,"size":"large","urgent":true}')

  await chat.send(call('ask_link'))
  const link = page.getByRole('link', { name: /^Open example\.com/ })
  await expect(link).toHaveAttribute('href', 'https://example.com/confirm')
  await checkScreen(page, 'question-link')
  await press(page, 'Decline')
  await expect(chat.answers.last()).toContainText('decline')
})

test('a user who asked for it is notified once, however many tabs are open', async ({ page, context, api }) => {
  const shown: string[] = []
  await context.exposeFunction('noteNotification', (line: string) => shown.push(line))
  // A browser without a screen shows none, so the page's calls are recorded.
  await context.addInitScript(`window.Notification = class {
    static permission = 'granted'
    static requestPermission = async () => 'granted'
    constructor(title) { noteNotification(title) }
    close() { noteNotification('closed') }
  }`)
  await page.goto('/inbox')
  await page.getByRole('switch', { name: 'Notify me in this browser' }).check()
  await page.getByRole('link', { name: 'All chats' }).click()
  const other = await context.newPage()
  await other.goto('/')
  await expect(other.getByRole('button', { name: /^Model: / })).toBeVisible()

  const { id } = await api('POST', '/conversations', {})
  await api('POST', `/conversations/${id}/messages`, { text: call('add_note', { text: 'a' }) })
  await expect.poll(() => shown).toEqual(['Your approval is needed'])
  await expect(other.getByRole('link', { name: 'Inbox 1 waiting' })).toBeVisible()
  await api('POST', `/conversations/${id}/stop`)
  await expect.poll(() => shown).toEqual(['Your approval is needed', 'closed'])
})

test.describe('on a phone, in German', () => {
  test.use(phone)

  test('the cards and the picker fit', async ({ page, chat, api }) => {
    const task = call('add_note', { text: 'Lorem '.repeat(200) + 'x'.repeat(80) })
    await chat.send(
      call('echo', { text: 'a' }, 'A long reason '.repeat(9)) + builtin('spawn_agent', { type: 'worker', task }),
    )
    await api('PATCH', '/me', { language: 'de' })
    await expect(page.getByRole('button', { name: /^Es geht weiter: alle 1\.\d+ Zeichen/ })).toBeVisible()
    expect(await page.getByRole('region', { name: 'Nachrichten' }).evaluate((list) => list.scrollWidth)).toBe(390)
    await checkScreen(page, 'approval-phone')
    await press(page, 'Modell und Tools: scripted')
    await press(page, 'Tools')
    await page.getByRole('button', { name: /^notes The team/ }).tap()
    await expect(page.getByRole('checkbox').first()).toBeChecked()
    await expect(page.getByRole('dialog', { name: 'Tools', exact: true })).toBeInViewport({ ratio: 1 })
    await checkScreen(page, 'picker-phone')
  })
})
