import type { Page } from '@playwright/test'
import { test } from './chat'
import { checkScreen, expect, phone } from './fixtures'
import { button, field, heading } from './steps'
import { builtin, cards, press } from './tools'

const mock = (path: string) => process.env.PLANCHAT_E2E_MODEL + path
const useCalendar = (tool: string) =>
  builtin('call_tool', { service: 'calendar', tool, arguments: {}, reason: 'You asked for it' })

async function atConsentPage(page: Page, choice: 'Allow' | 'Cancel') {
  await expect(heading(page, 'Allow access?')).toBeVisible()
  await press(page, choice)
}

test('a connector is added, tested, connected, changed, switched off and removed', async ({ page, api }) => {
  await api('POST', '/teams', { name: 'Acme' })
  const dialog = page.getByRole('dialog')
  await page.goto('/settings/connectors')
  await expect(page.getByText('No connectors of your own yet')).toBeVisible()
  await checkScreen(page, 'connectors-empty')

  await press(page, 'Add connector')
  await field(page, 'Address').fill(mock('/nothing'))
  await field(page, 'Name').fill('My Calendar')
  await page.keyboard.press('Enter')
  await expect(button(page, 'Add anyway')).toBeVisible()
  await field(page, 'Address').fill(mock('/calendar/mcp'))
  await field(page, 'For').selectOption('Acme')
  await press(dialog, 'Test')
  await expect(dialog.getByRole('radio', { name: 'OAuth' })).toBeChecked()
  await expect(dialog.getByRole('status')).toContainText('signs in with OAuth')
  await checkScreen(page, 'connector-add')

  await press(dialog, 'Add and connect')
  await atConsentPage(page, 'Cancel')
  await expect(page.getByRole('alert')).toContainText('The connection was cancelled')
  await press(page, 'Connect')
  await atConsentPage(page, 'Allow')
  await expect(page.getByRole('definition').filter({ hasText: 'acme/my-calendar' })).toBeVisible()
  await expect(page.getByRole('listitem').filter({ hasText: 'cancel_event' })).toBeVisible()
  await checkScreen(page, 'connector')

  await press(page, 'Change')
  await field(page, 'Name').fill('calendar')
  await page.keyboard.press('Enter')
  await expect(heading(page, 'calendar')).toBeVisible()
  await page.getByRole('main').getByRole('link', { name: 'Connectors' }).click()
  const row = page.getByRole('link', { name: /^acme\/calendar/ })
  await expect(row).toContainText('3 tools')
  await page.getByRole('switch', { name: 'Use acme/calendar' }).click()
  await expect(row).toContainText('Off')

  await row.click()
  await press(page, 'Remove')
  await press(page.getByRole('alertdialog'), 'Remove')
  await expect(heading(page, 'Connectors')).toBeVisible()
  await expect(row).toHaveCount(0)
})

test('a call waits on a Connect card, asks for more access, and goes on each time', async ({ page, api, chat }) => {
  await api('POST', '/connectors', { name: 'calendar', url: mock('/calendar/mcp'), auth: 'oauth' })
  await chat.send(useCalendar('list_events'))
  await expect(cards(page)).toContainText('Connect calendar to go on')
  await checkScreen(page, 'connect-card')
  await press(page, 'Connect')
  await atConsentPage(page, 'Cancel')
  await expect(cards(page).getByRole('alert')).toContainText('The connection was cancelled')
  await press(page, 'Connect')
  await atConsentPage(page, 'Allow')
  await expect(chat.answers.last()).toContainText('Stand-up')

  await chat.send(useCalendar('add_event'))
  await press(page, 'Allow')
  await expect(cards(page)).toContainText('It asks for: events:write')
  await press(page, 'Connect')
  await atConsentPage(page, 'Allow')
  await expect(chat.answers.last()).toContainText('add_event done')
})

test.describe('on a phone, in German', () => {
  test.use({ ...phone, locale: 'de-DE', as: 'admin' })

  test('the list, a connector and its form fit', async ({ page, api }) => {
    const team = await api('POST', '/teams', { name: 'Vertrieb und Marketing' })
    await api('POST', '/connectors', { name: 'wiki', url: mock('/mcp'), description: 'Handbuch und Notizen' })
    await api('POST', '/connectors', { name: 'archiv', url: mock('/nothing'), token: 'a-token' })
    await api('POST', '/connectors', { name: 'kalender', url: mock('/calendar/mcp'), auth: 'oauth', team_id: team.id })
    await page.goto('/settings/connectors')
    await expect(page.getByRole('link', { name: /^archiv/ })).toContainText('Gestört')
    await expect(page.getByRole('link', { name: /^wiki/ })).toContainText('Tools')
    await checkScreen(page, 'connectors-phone')

    await page.getByRole('link', { name: /kalender/ }).click()
    await expect(page.getByRole('switch', { name: 'Für alle veröffentlichen' })).toBeVisible()
    await checkScreen(page, 'connector-phone')
    await press(page, 'Ändern')
    await press(page, 'Einen selbst registrierten Client verwenden')
    await field(page, 'Client-ID').fill('planchat')
    await expect(page.getByRole('dialog').getByRole('status')).toContainText('müssen sich alle neu verbinden')
    await checkScreen(page, 'connector-edit-phone')
  })
})
