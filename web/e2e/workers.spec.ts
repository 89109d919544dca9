import { test } from './chat'
import { checkScreen, expect } from './fixtures'
import { builtin, call, calls, cards, press } from './tools'

test('workers run beside the chat, ask, report, and can be stopped', async ({ page, chat, hold }) => {
  // A report quotes the start of its task, which must therefore hold no directive for the assistant's model.
  const spawn = (goal: string, script: string) =>
    builtin('spawn_agent', { type: 'worker', task: goal.padEnd(60, '.') + script })
  const [filing, research] = [0, 1].map((index) => page.locator('[data-part=worker]').nth(index))
  const transcript = page.getByRole('dialog', { name: 'Worker' })
  const [halfway, never] = [hold(), hold()]
  await chat.ask(
    spawn('File the minutes', call('echo', { text: 'minutes' }) + call('add_note', { text: 'Minutes' })) +
      spawn('Compare the offers', `[[say]] Reading. ${halfway.at} [[say]] Comparing. ${never.at}`),
  )
  await expect(cards(filing)).toHaveAccessibleName('A worker wants to run add_note on notes')
  await expect(page.getByText('A worker is waiting for you.')).toBeVisible()

  await chat.ask('Meanwhile, hello')
  await page.reload()
  await expect(chat.button('Stop')).toBeVisible()
  await press(page, 'Show')
  await expect(cards(filing)).toBeFocused()
  await checkScreen(page, 'workers')

  await press(research, 'Transcript')
  await expect(transcript.locator('[data-part=text]')).toHaveText('Reading.')
  await halfway.release()
  await expect(transcript.locator('[data-part=text]')).toHaveText('Reading. Comparing.')
  await page.keyboard.press('Escape')
  await expect(research.getByRole('button', { name: 'Transcript' })).toBeFocused()

  await press(filing, 'Allow')
  await expect(filing).toHaveAttribute('data-status', 'done')
  await page.getByRole('button', { name: /^A worker reported/ }).click()
  await expect(page.locator('[data-part=agent_message]')).toContainText('added: Minutes')
  await press(research, 'Stop worker')
  await expect(research).toHaveAttribute('data-status', 'stopped')
  await expect(chat.button('Stop')).toBeHidden()
  await checkScreen(page, 'workers-done')

  await press(filing, 'Transcript')
  await expect(calls(transcript)).toHaveCount(2)
  await checkScreen(page, 'transcript')
})

test('a message to another chat asks first, and arrives there marked as an agent’s', async ({ page, chat }) => {
  await chat.ask('Plan the launch')
  const launch = chat.id()
  await page.getByRole('link', { name: 'New chat' }).click()
  await chat.send(builtin('send_message', { agent_id: launch, text: 'The date is **fixed**.' }))
  await expect(cards(page)).toContainText('This call reaches beyond this chat.')
  await press(page, 'Allow')
  await expect(calls(page)).toContainText('Messaged an agent')

  await page.getByRole('link', { name: /^Plan the launch/ }).click()
  await page.getByRole('button', { name: /^Message from/ }).click()
  await expect(page.locator('[data-part=agent_message] strong')).toHaveText('fixed')
  await expect(chat.questions).toHaveCount(1)
  await expect(chat.replies.nth(1)).toHaveAttribute('data-status', 'done')
})

test.describe('with a small context window', () => {
  test.use({ as: 'admin' })

  test('a summary is marked, and the messages stay whole', async ({ page, chat, api, model }) => {
    const { id } = await api('POST', '/providers', { name: 'small', base_url: model.baseUrl })
    const { items } = await api<{ items: { id: string }[] }>('GET', `/providers/${id}/models`)
    await api('PATCH', `/providers/${id}/models/${items[0].id}`, { name: 'Forgetful', context_window: 8192 })
    await page.reload()
    await page.getByRole('button', { name: /^Model: / }).click()
    await page.getByRole('option', { name: 'Forgetful' }).click()
    await chat.ask('The code word is walnut. ' + 'Some more words. '.repeat(600))
    await chat.ask('What was it?')
    await page.reload()
    await press(page, 'Earlier messages were summarised')
    await expect(page.locator('[data-part=summary]')).toContainText('walnut')
    await expect(chat.questions).toContainText(['walnut', 'What was it?'])
    await expect(chat.answers.last()).toContainText('What was it?')
    await page.setViewportSize({ width: 390, height: 800 })
    await page.getByRole('button', { name: 'Earlier messages were summarised' }).scrollIntoViewIfNeeded()
    await checkScreen(page, 'summary-phone')
  })
})
