import { test } from './chat'
import { checkScreen, expect } from './fixtures'
import { button } from './steps'

test('a search by keyboard leads to the message, on its branch', async ({ page, chat, api }) => {
  const project = await api('POST', '/projects', { name: 'Café guide', description: 'Places for the team trip' })
  await chat.ask('[[say]] Try the **Café Nicola**, which is 100% worth it. <b>東京</b>にもあります。')
  // Enough to put the first answer on an earlier page.
  for (let turn = 0; turn < 27; turn++) {
    await api('POST', `/conversations/${chat.id()}/messages`, { text: `And then ${turn}?` })
  }
  await expect(chat.answers.last()).toHaveText('You said: And then 26?')
  await api('POST', `/conversations/${chat.id()}/messages`, { text: 'Another start', parent_id: null })
  await expect(chat.questions).toHaveText(['Another start'])
  const path = `/projects/${project.id}/c/${chat.id()}`
  await api('PUT', `/conversations/${chat.id()}/project`, { project_id: project.id })
  await expect(page).toHaveURL(path)
  await page.keyboard.press('Control+Shift+O')
  await expect(page).toHaveURL('/')

  const dialog = page.getByRole('dialog', { name: 'Search' })
  const input = dialog.getByRole('combobox')
  await page.keyboard.press('Control+K')
  await expect(input).toBeFocused()
  await page.keyboard.type('CAFE')
  await expect(dialog.locator('mark')).toHaveText(['Café', 'Café', 'Café', 'Café'])
  await expect(dialog.getByRole('radio', { name: 'Messages 2' })).toBeVisible()
  await checkScreen(page, 'search')

  await input.fill('_')
  await expect(dialog).toContainText('Nothing found for “_”')
  await input.fill('then')
  await dialog.getByRole('option', { name: 'Show more' }).click()
  await expect(dialog.getByRole('radio', { name: 'Messages 54' })).toBeChecked()
  await expect(dialog.getByRole('option')).toHaveCount(41)
  await input.press('ArrowUp')
  await input.press('Enter')
  await expect(dialog.getByRole('option')).toHaveCount(54)

  // The hit shows before the messages between it and the end have loaded.
  let letLoad = () => {}
  const mayLoad = new Promise<void>((resolve) => (letLoad = resolve))
  await page.route(/\/messages\?.*limit=200/, (route) => mayLoad.then(() => route.continue()))
  await input.fill('東京 100%')
  await input.press('Enter')
  const linked = page.locator('article[aria-current]')
  await expect(linked).toContainText('Try the Café Nicola')
  await expect(linked).toBeFocused()
  letLoad()
  await expect(chat.questions.nth(1)).toHaveText('And then 0?')
  await expect(linked).toBeInViewport({ ratio: 1 })
  await expect(linked).toBeFocused()
  await expect(page).toHaveURL(path)
  await checkScreen(page, 'search-hit')
  await chat.button('Scroll to the end').click()
  await expect(chat.answers.last()).toHaveText('You said: And then 26?')
  await expect(chat.answers.last()).toBeInViewport()
})

test('shortcuts work and are listed, and search fits a phone in German', async ({ page, chat, api, hold }) => {
  await chat.send(`[[say]] Ein Wort ${'x'.repeat(80)} ${hold().at}`)
  await expect(chat.answers).toContainText('Ein Wort')
  await page.keyboard.press('Control+.')
  await expect(chat.replies).toHaveAttribute('data-status', 'stopped')
  await page.keyboard.press('Control+B')
  await expect(button(page, 'Open sidebar')).toBeFocused()
  await page.keyboard.press('Shift+Escape')
  await expect(chat.composer).toBeFocused()
  await page.keyboard.press('Control+/')
  await expect(page.getByRole('dialog', { name: 'Keyboard shortcuts' })).toContainText('SearchCtrlK')
  await checkScreen(page, 'shortcuts')
  await page.keyboard.press('Escape')
  await expect(chat.composer).toBeFocused()

  await api('PATCH', '/me', { language: 'de' })
  await page.setViewportSize({ width: 390, height: 844 })
  await button(page, 'Seitenleiste öffnen').click()
  await button(page, 'Suchen').click()
  await expect(page.getByRole('group', { name: 'Letzte Chats' }).getByRole('option')).toHaveCount(1)
  await page.getByRole('combobox').fill('wort')
  await expect(page.getByRole('radio', { name: 'Nachrichten 2' })).toBeAttached()
  await checkScreen(page, 'search-phone')
  await page.getByRole('option').last().click()
  await expect(page.locator('article[aria-current]')).toBeFocused()
})
