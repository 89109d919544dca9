import { test } from './chat'
import { checkScreen, expect, phone } from './fixtures'
import { signUp } from './server'
import { builtin, call, calls, press } from './tools'

test.use({ as: 'admin' })

test('an admin watches someone’s chat and its worker, and stops it', async ({ page, server, request, hold }) => {
  const halfway = hold()
  const worker = page.locator('[data-part=worker]')
  const rows = page.getByRole('list', { name: 'Chats' }).getByRole('link')
  const { email } = await signUp(server, request, { admin: false })
  await page.goto('/dashboard/traffic')
  await page.getByLabel('User', { exact: true }).fill(` ${email.toUpperCase()}`)
  await expect(page.getByText('No chat matches')).toBeVisible()

  async function begin(title: string, text: string) {
    const { id } = (await (await request.post(`${server.url}/api/v1/conversations`)).json()) as { id: string }
    await request.patch(`${server.url}/api/v1/conversations/${id}`, { data: { title } })
    await expect(await request.post(`${server.url}/api/v1/conversations/${id}/messages`, { data: { text } })).toBeOK()
    return id
  }
  await begin('A greeting', 'Hello')
  const task =
    'Compare the offers'.padEnd(60, '.') + call('echo', { text: 'offers' }) + call('add_note', { text: 'Offers' })
  const id = await begin(
    'Offers for the new office',
    `[[say]] Starting. ${halfway.at} [[say]] Delegating. ` +
      builtin('spawn_agent', { type: 'worker', task }) +
      call('add_note', { text: 'Minutes' }),
  )
  await expect(rows).toHaveCount(2)
  await expect(rows.filter({ hasText: 'Offers' })).toContainText('Running')
  await checkScreen(page, 'traffic')
  await page.getByLabel('Status').selectOption('Running')
  await expect(rows).toHaveText([/Offers/])

  await rows.click()
  const answer = page.locator('article[data-role=assistant] [data-part=text]').first()
  await expect(answer).toHaveText('Starting.')
  await halfway.release()
  await expect(answer).toHaveText('Starting. Delegating.')
  await expect(page.getByRole('status').getByText('Waiting for the user')).toBeVisible()
  await expect(worker).toHaveAttribute('data-status', 'waiting')
  await calls(page).last().getByRole('button').click()
  await expect(calls(page).last()).toContainText('Minutes')
  await expect(page.getByRole('button', { name: /^(Allow|Deny|Edit|Regenerate|Stop worker)$/ })).toHaveCount(0)
  await expect(page.getByRole('link', { name: /^Temporal/ }).last()).toHaveAttribute(
    'href',
    `/temporal/namespaces/default/workflows?query=PlanchatConversation%3D%22${id}%22+OR+WorkflowId%3D%22conversation%2F${id}%22`,
  )
  await checkScreen(page, 'traffic-chat')

  await press(worker, 'Transcript')
  const transcript = page.getByRole('dialog', { name: 'Worker' })
  await calls(transcript).first().getByRole('button').click()
  await expect(calls(transcript).first()).toContainText('Result')
  await page.keyboard.press('Escape')

  await page.setViewportSize(phone.viewport)
  await checkScreen(page, 'traffic-chat-phone')
  await press(page, 'Stop')
  await press(page.getByRole('alertdialog'), 'Stop')
  await expect(page.locator('article[data-role=assistant]')).toHaveAttribute('data-status', 'stopped')
  await page.getByRole('link', { name: 'Traffic', exact: true }).click()
  await expect(page.getByText('No chat matches')).toBeVisible()
  await page.getByLabel('Status').selectOption('Idle')
  await expect(rows).toHaveCount(2)
})

test('an admin sees the providers for everyone, and the health of services', async ({ page }) => {
  await page.goto('/dashboard/providers')
  await expect(page.getByRole('region', { name: 'For everyone' })).toContainText('local')
  await expect(page.getByRole('region', { name: 'Your own' })).toBeHidden()
  await expect(page.getByRole('combobox', { name: /embedding/i })).toBeVisible()
  await checkScreen(page, 'dashboard-providers')
  await page.getByRole('link', { name: /^local/ }).click()
  await expect(page).toHaveURL(/\/dashboard\/providers\/./)
  await expect(page.getByText('scripted-mini').first()).toBeVisible()

  await page.getByRole('link', { name: 'Health' }).click()
  await expect(page.getByRole('main').getByRole('listitem')).toHaveText([
    /PostgreSQL\s*Working/,
    /Temporal and its workers\s*Working/,
    /notes\s*Working.* \d+ tools/,
  ])
  await checkScreen(page, 'health')
})
