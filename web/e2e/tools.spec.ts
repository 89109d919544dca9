import { readFile } from 'node:fs/promises'
import { json } from 'node:stream/consumers'
import { serve, test } from './chat'
import { checkScreen, expect } from './fixtures'
import { field } from './steps'
import { builtin, call, calls, cards, press } from './tools'

test('calls are quiet lines that open, fold, show progress and stop', async ({ page, chat }) => {
  await chat.ask(
    builtin('list_services') +
      builtin('list_tools', { service: 'notes' }) +
      call('echo', { text: '<img src=x onerror=alert(1)>' }) +
      call('fail', {}, 'Print the agenda') +
      call('large', { bytes: 300_000 }, 'Read the log') +
      call('image', {}, 'Draw the chart') +
      '[[say]] Let me look.',
  )
  await expect(calls(page)).toHaveCount(3)
  await checkScreen(page, 'calls')
  await press(page, '3 earlier tool calls')
  await expect(calls(page).first()).toContainText('Looked up services')
  await expect(calls(page).nth(3)).toContainText('Failed')

  for (const index of [2, 4]) await calls(page).nth(index).getByRole('button').click()
  await expect(calls(page).nth(2)).toContainText('echo: <img src=x onerror=alert(1)>')
  await expect(page.getByRole('img', { name: 'Image 1 of the result' })).toHaveJSProperty('naturalWidth', 240)
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download the whole result (300 kB)' }).click()
  expect(await readFile(await (await download).path())).toHaveLength(300_000)
  await checkScreen(page, 'calls-open')

  await chat.send(call('progress', { steps: 2, pause_ms: 60_000 }, 'Rebuild the index'))
  await expect(page.getByRole('progressbar')).toHaveAttribute('aria-valuenow', '50')
  await checkScreen(page, 'calls-progress')
  await press(page, 'Stop')
  await expect(calls(page).last()).toHaveAttribute('data-status', 'stopped')
})

test('the picker and the policies decide what may run', async ({ page, chat }) => {
  const picker = page.getByRole('dialog', { name: 'Tools' })
  await press(page, 'Tools')
  await expect(picker.getByRole('switch', { name: 'Use notes' })).toBeChecked()
  await picker.getByRole('button', { name: /^Built-in tools/ }).click()
  await picker.getByRole('checkbox', { name: /^Start a worker/ }).uncheck()
  await checkScreen(page, 'picker-builtins')
  await press(picker, 'Back')
  await picker.getByRole('button', { name: /^notes/ }).click()
  await press(picker, 'None')
  await picker.getByRole('checkbox', { name: /^add_note/ }).check()
  await checkScreen(page, 'picker-service')
  await field(page, 'Search tools').fill('text back')
  await picker.getByRole('checkbox').check()
  await press(picker, 'Back')
  await expect(picker.getByRole('button', { name: /^notes.*2 picked/ })).toBeFocused()
  await checkScreen(page, 'picker')
  await page.keyboard.press('Escape')
  await expect(chat.button('Some tools')).toBeFocused()

  await chat.ask(call('echo', { text: 'on' }) + call('image'))
  await expect(calls(page)).toContainText(['Done', 'Refused'])

  await page.goto('/settings/tools')
  await expect(page.getByRole('link', { name: /^notes/ })).toBeVisible()
  await checkScreen(page, 'settings-tools')
  await page.getByRole('link', { name: /^notes/ }).click()
  for (const [tool, label] of Object.entries({ echo: 'Always ask', add_note: 'Never run' })) {
    const saved = page.waitForResponse('**/tool-policies')
    await field(page, `Policy for ${tool}`).selectOption({ label })
    await saved
  }
  await page.reload()
  await expect(field(page, 'Policy for add_note')).toHaveValue('never')
  await checkScreen(page, 'settings-service')

  await page.getByRole('link', { name: 'Back to chat' }).click()
  await page.getByRole('list', { name: 'Recent chats' }).getByRole('link').click()
  await expect(chat.button('Some tools')).toBeVisible()
  await chat.send(call('add_note', { text: 'a' }) + call('image') + call('echo', { text: 'b' }))
  await expect(cards(page)).toContainText('You have set this tool to always ask.')
  await expect(calls(chat.replies.last())).toContainText(['Refused', 'Refused', 'wants to run echo'])
})

/** A model that calls a tool in every step, until the user's last word is "Continue". Told to "Stumble", it fails after one. */
function serveRestlessModel() {
  return serve(async (request, response) => {
    if (request.method === 'GET') return void response.end('{"data":[{"id":"restless"}]}')
    const { messages } = (await json(request)) as { messages: { role: string }[] }
    const lookUp = {
      id: `call_${messages.length}`,
      type: 'function',
      function: { name: 'list_services', arguments: '{}' },
    }
    const asked = JSON.stringify(messages.findLast(({ role }) => role === 'user'))
    if (asked.includes('Stumble') && messages.at(-1)?.role === 'tool') return void response.writeHead(400).end()
    const choice = asked.includes('Continue')
      ? { delta: { content: 'All done.' }, finish_reason: 'stop' }
      : { delta: { tool_calls: [{ index: 0, ...lookUp }] }, finish_reason: 'tool_calls' }
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    response.end(`data: ${JSON.stringify({ choices: [choice] })}\n\ndata: [DONE]\n\n`)
  })
}

test.describe('with a model of one’s own', () => {
  test.use({ as: 'admin' })

  test('Continue follows the step limit or a failure, and a model without tools says so', async ({
    page,
    chat,
    api,
  }) => {
    const model = await serveRestlessModel()
    try {
      const { id } = await api('POST', '/providers', { name: 'own', base_url: `http://${model.host}/v1` })
      await api('POST', `/providers/${id}/models`, { model_id: 'plain', tools: false })
      async function choose(name: string) {
        await page.getByRole('button', { name: /^Model: / }).click()
        await page.getByRole('option', { name }).click()
      }
      await page.reload()
      await choose('restless')
      await chat.send('Keep going')
      await expect(chat.button('Continue')).toBeVisible({ timeout: 60_000 })
      await expect(page.getByRole('button', { name: /^2\d earlier tool calls/ })).toBeVisible()
      await checkScreen(page, 'step-limit')
      await press(page, 'Continue')
      await expect(chat.answers).toHaveText('All done.')
      await expect(chat.button('Continue')).toBeHidden()

      await chat.send('Stumble')
      await expect(chat.replies.last()).toHaveAttribute('data-status', 'failed')
      await press(page, 'Continue')
      await expect(chat.answers).toHaveText(['All done.', 'All done.'])
      await expect(calls(chat.replies.nth(2))).toContainText('Looked up services')

      await choose('plain')
      await press(page, 'No tools')
      await expect(page.getByRole('dialog', { name: 'Tools' })).toContainText('This model can’t use tools')
    } finally {
      model.close()
    }
  })
})
