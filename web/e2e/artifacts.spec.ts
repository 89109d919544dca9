import { readFile } from 'node:fs/promises'
import type { Page } from '@playwright/test'
import { test } from './chat'
import { checkScreen, expect } from './fixtures'
import { builtin, press } from './tools'

const publish = (args: object) => builtin('artifact_publish', args)
const panelIn = (page: Page) => page.locator('[data-panel=artifact]')

async function download(page: Page, item: string) {
  await press(page, 'Download')
  const [file] = await Promise.all([page.waitForEvent('download'), page.getByRole('menuitem', { name: item }).click()])
  return `${file.suggestedFilename()}: ${await readFile(await file.path(), 'utf8')}`
}

test('a document is edited, restored and saved, beside a spreadsheet and a diagram', async ({ page, chat }) => {
  const panel = panelIn(page)
  const rows = Array.from({ length: 500 }, (_, i) => `Shop ${i},${i * 2.5}`)
  await chat.ask(publish({ name: 'plan', kind: 'markdown', title: 'Trip plan', content: '## Monday\n\nGo to Rome.' }))
  await expect(panel.getByRole('heading', { name: 'Monday' })).toBeVisible()
  await expect(chat.composer).toBeFocused()

  await press(panel, 'Edit artifact')
  await panel.getByRole('textbox').fill('## Monday\n\nGo to **Oslo**.')
  await page.reload()
  await panel.getByRole('textbox').press('Control+s')
  await expect(panel.locator('strong')).toHaveText('Oslo')
  await chat.ask('Seen it?')
  await expect(chat.answers.last()).toContainText('Go to Oslo.')
  await expect(chat.questions.last()).toHaveText('Seen it?')

  await page.getByRole('button', { name: /Trip plan.*Version 1/ }).click()
  await expect(panel).toContainText('Go to Rome.')
  await panel.getByRole('separator').press('ArrowRight')
  await expect(panel.getByRole('separator')).toHaveAttribute('aria-valuenow', '53')
  await checkScreen(page, 'artifact-document')
  await press(panel, 'Restore')
  await expect(panel.getByRole('button', { name: 'Versions: v3' })).toBeVisible()
  expect(await download(page, 'Markdown')).toBe('plan.md: ## Monday\n\nGo to Rome.')

  await chat.ask(publish({ name: 'flow', kind: 'mermaid', content: 'flowchart LR\nA --> ]' }))
  await expect(panel.getByRole('status')).toContainText('An error occurred')
  await chat.ask(publish({ name: 'flow', edits: [{ find: ']', replace: 'Berlin' }] }))
  await expect(panel.getByRole('img', { name: 'flow' })).toBeVisible()
  expect(await download(page, 'Image')).toMatch(/^flow\.svg: <svg.*Berlin/s)

  await page.setViewportSize({ width: 390, height: 844 })
  await press(panel, 'Close artifact')
  await chat.ask(
    publish({ name: 'sales', kind: 'spreadsheet', title: 'Sales', content: `Shop,Sum\n${rows.join('\n')}` }),
  )
  await expect(page.getByRole('dialog', { name: 'Sales' })).toBeFocused()
  await panel.getByRole('button', { name: 'Sum' }).dblclick()
  await expect(panel.getByRole('row').nth(1).getByRole('cell')).toHaveText(['Shop 499', '1,247.5'])
  await panel.locator('.overflow-auto').press('End')
  await expect(panel.getByRole('cell', { name: 'Shop 0', exact: true })).toBeInViewport()
  await checkScreen(page, 'artifact-spreadsheet-phone')
  expect(await download(page, 'CSV')).toContain('Shop 1,2.5')
  await page.keyboard.press('Escape')
  await expect(panel).toBeHidden()
})

const everyElement = `
<ui-heading bind="title" subtitle="This week">Untitled</ui-heading>
<ui-grid columns="3">
  <ui-stat label="Budget" bind="totals.budget" format="EUR" delta="+4%" tone="success"></ui-stat>
  <ui-input label="New budget" type="number" bind="totals.budget"></ui-input>
  <ui-checkbox label="Urgent" bind="urgent"></ui-checkbox>
</ui-grid>
<ui-callout tone="warning" title="Note"><ui-text id="watched"></ui-text> <ui-badge tone="info">New</ui-badge></ui-callout>
<ui-tabs>
  <ui-tab label="Chart"><ui-grid min="260">
    <ui-card title="Days"><ui-chart bind="days" height="140"></ui-chart></ui-card>
    <ui-card title="Share"><ui-chart type="donut" data='{"Mail": 5, "Phone": 3}'></ui-chart></ui-card>
  </ui-grid></ui-tab>
  <ui-tab label="Table"><ui-table bind="days" columns="day,opened,closed"></ui-table><ui-code bind="filed" language="json"></ui-code></ui-tab>
</ui-tabs>
<ui-form reset onsubmit="page.set('filed', event.detail)"><ui-grid>
  <ui-input name="what" label="What" required></ui-input>
  <ui-select name="team" label="Team"><option>Sales</option><option selected value="it">IT</option></ui-select>
  <ui-button>File</ui-button>
</ui-grid></ui-form>
<script>
  page.watch((state) => (watched.textContent = state.urgent ? 'Hurry' : 'No hurry'))
  drawMap()
</script>`

test('a page shows its store live, writes to it, and has its errors mended', async ({ page, chat, consoleErrors }) => {
  const panel = panelIn(page)
  const inside = panel.frameLocator('iframe').frameLocator('iframe')
  const days = [
    { day: 'Mon', opened: 9, closed: 4 },
    { day: 'Tue', opened: 3, closed: 8 },
  ]
  await chat.ask(
    publish({
      name: 'desk',
      kind: 'html',
      title: 'Help desk',
      content: everyElement,
      state: { days, totals: { budget: 1200 } },
    }),
  )
  await expect(panel.getByRole('status').first()).toContainText('drawMap is not defined (line 23)')
  await checkScreen(page, 'artifact-page')
  await press(panel, 'Ask to fix')
  await expect(chat.questions.last()).toHaveText('Please fix the errors in the artifact “desk”.')
  await expect(chat.answers.filter({ hasText: 'drawMap is not defined' })).toHaveCount(1)
  await expect(chat.replies.last()).toHaveAttribute('data-status', 'done')
  expect(consoleErrors.splice(0)).toEqual([expect.stringContaining('drawMap')])
  await chat.ask(publish({ name: 'desk', edits: [{ find: 'drawMap()', replace: '' }] }))
  await expect(panel.getByRole('button', { name: 'Ask to fix' })).toBeHidden()

  await inside.getByRole('tab', { name: 'Chart' }).press('ArrowRight')
  await inside.getByRole('button', { name: 'Opened' }).click()
  await expect(inside.getByRole('row').nth(1).getByRole('cell')).toHaveText(['Tue', '3', '8'])
  await inside.getByLabel('New budget').clear()
  await inside.getByLabel('New budget').pressSequentially('2500.05')
  await inside.getByLabel('Urgent').check()
  await inside.getByRole('textbox', { name: 'What' }).fill('A printer')
  await inside.getByRole('textbox', { name: 'What' }).press('Enter')
  await expect(inside.getByRole('textbox', { name: 'What' })).toHaveValue('')

  // The frame stays as it is through a change from the assistant, and through full screen.
  await chat.ask(builtin('artifact_state', { name: 'desk', set: { title: '<b>Desk</b>' } }))
  await press(panel, 'Full screen')
  await expect(inside.getByRole('heading', { level: 1 })).toHaveText('<b>Desk</b>')
  await expect(inside.locator('ui-code')).toBeVisible()
  await expect(inside.locator('ui-code')).toContainText('"what": "A printer", "team": "it"')

  await page.reload()
  await expect(inside.getByLabel('New budget')).toHaveValue('2500.05')
  await expect(inside.locator('ui-stat')).toContainText('€2,500.05')
  await expect(inside.locator('#watched')).toHaveText('Hurry')
  const saved = await download(page, 'Page with its data')
  expect(saved).toMatch(/^desk\.html: .*default-src 'none'/s)
  await page.goto('about:blank')
  await page.setContent(saved.replace('desk.html: ', ''))
  await page.getByLabel('Urgent').uncheck()
  await expect(page.locator('#watched')).toHaveText('No hurry')
  await expect(page.locator('ui-stat')).toContainText('€2,500.05')
})
