import type { Page } from '@playwright/test'
import { chatIn, test } from './chat'
import { checkScreen, expect, phone } from './fixtures'
import { builtin, press } from './tools'

const link = (page: Page, name: string) => page.getByRole('link', { name, exact: true })
const field = (page: Page, name: string) => page.getByRole('textbox', { name, exact: true })
const option = (page: Page, name: string) => page.getByRole('option', { name })
const cards = (page: Page, name: string) => page.getByRole('list', { name }).getByRole('heading')
const recent = (page: Page) => page.getByRole('list', { name: 'Recent chats' }).getByRole('link')

async function save(page: Page) {
  await press(page, 'Save')
  await expect(page.getByText('Not saved yet')).toBeHidden()
}

test('a project holds its chats, instructs them, and lets them go when it is deleted', async ({ page, api }) => {
  const chat = chatIn(page)
  await api('POST', '/projects', { name: 'Café menu', description: 'Dishes and prices for the summer' })
  const other = await page.context().newPage()
  await other.goto('/projects')

  await page.goto('/projects')
  await press(page, 'New project')
  await field(page, 'Name').fill('Launch')
  await field(page, 'Description').fill('Opening the shop in Austria')
  await press(page, 'Create')
  await link(page, 'Prompt').click()
  await field(page, 'Prompt').fill('We open in March.')
  await link(page, 'Tools').click()
  await press(page.getByRole('alertdialog'), 'Cancel')
  await save(page)
  await link(page, 'Tools').click()
  await page.getByRole('switch', { name: 'Choose tools for this project' }).click()
  await page.getByRole('switch', { name: /notes/ }).click()
  await save(page)
  await checkScreen(page, 'project-tools')

  await link(page, 'New chat').last().click()
  await expect(page.getByRole('button', { name: /Some tools/ })).toBeVisible()
  await chat.ask('When do we open?')
  await expect(page).toHaveURL(/\/projects\/[\w-]+\/c\//)
  await chat.replies.getByRole('button', { name: 'Details' }).click()
  await expect(link(page, 'Project “Launch”')).toBeVisible()
  await chat.send(builtin('ask_question', { question: 'Which city?' }))

  await test.step('another tab follows, and flags the chat that waits', async () => {
    await expect(cards(other, 'Projects')).toHaveText(['Launch', 'Café menu'])
    await expect(other.getByRole('link', { name: 'When do we open? Waiting for you' })).toBeVisible()
    await expect(recent(other)).toHaveCount(0)
    await press(other, 'Pin “Café menu”')
    await expect(cards(other, 'Projects')).toHaveText(['Café menu', 'Launch'])
    await checkScreen(other, 'projects')
    await other.getByRole('searchbox').fill(' CAFE ')
    await expect(cards(other, 'Projects')).toHaveText(['Café menu'])
  })

  await test.step('the chat moves out, and to another project by keyboard', async () => {
    const openPicker = async () => {
      await press(page.getByRole('main'), 'Options for “When do we open?”')
      await page.getByRole('menuitem', { name: 'Move to project' }).click()
    }
    await openPicker()
    await option(page, 'Remove from project').click()
    await expect(page).toHaveURL(/:\d+\/c\//)
    await expect(recent(other)).toHaveText(['When do we open?'])
    await openPicker()
    await field(page, 'Find or create a project').pressSequentially('summer')
    await expect(page.getByRole('option')).toHaveText(['Café menu', 'Create “summer”'])
    await page.keyboard.press('Enter')
    await expect(recent(other)).toHaveCount(0)
  })

  await link(page, 'Café menu').click()
  await expect(page.getByRole('list', { name: 'Chats', exact: true })).toContainText('When do we open?')
  await link(page, 'Danger zone').click()
  await press(page, 'Delete project')
  await press(page.getByRole('alertdialog'), 'Delete')
  await expect(cards(page, 'Projects')).toHaveText(['Launch'])
  await expect(recent(other)).toHaveText(['When do we open?'])
})

test.describe('on a phone', () => {
  test.use(phone)

  test('assistants and prompts are set up, and picked in the composer', async ({ page }) => {
    const chat = chatIn(page)
    const model = (name: string) => page.getByRole('button', { name: `Model and tools: ${name}`, exact: true })

    await page.goto('/settings/personalisation')
    await field(page, 'Your prompt').fill('Keep it short.')
    await save(page)
    await page.goto('/settings/prompts')
    await press(page, 'New prompt')
    await field(page, 'Title').fill('Translate')
    await field(page, 'Content').fill('Translate into {{language}}.')
    await press(page, 'Save')
    await expect(page.getByText('/translate')).toBeVisible()

    await page.goto('/assistants')
    await press(page, 'New assistant')
    await field(page, 'Name').fill('Editor')
    await field(page, 'Description').fill('Tightens prose')
    await page.getByRole('radio', { name: '✍️' }).check()
    await field(page, 'Prompt').fill('Cut every second word.')
    await press(page, 'Create')
    await link(page, 'Settings').click()
    await page.getByLabel('Default model').selectOption('local/scripted-mini')

    await test.step('a picture becomes a small square, and another file is refused', async () => {
      const upload = (buffer: Buffer) =>
        page.locator('input[type=file]').setInputFiles({ name: 'me.png', mimeType: 'image/png', buffer })
      await upload(Buffer.from('No picture'))
      await expect(page.getByRole('main').getByRole('alert')).toContainText('picture')
      await upload(await page.screenshot())
      await expect(page.getByRole('radio', { name: 'Your picture' })).toBeChecked()
      await save(page)
      const saved = page.getByRole('main').locator('img:not(form img)')
      await expect(saved).toHaveJSProperty('naturalWidth', 128)
      await expect(saved).toHaveJSProperty('naturalHeight', 128)
    })

    await test.step('a card starts a bound chat, in which @ is off', async () => {
      await link(page, 'Assistants').click()
      await link(page, 'Editor').click()
      await expect(model('scripted-mini')).toBeVisible()
      await chat.composer.pressSequentially('/')
      await expect(option(page, 'Translate')).toBeVisible()
      await chat.composer.fill('@Ed')
      await expect(page.getByRole('listbox')).toBeHidden()
      await chat.ask('@Ed')
      await expect(page.getByRole('main').getByRole('link', { name: 'Editor' })).toBeVisible()
    })

    await test.step('picks survive a reload, and are for one message', async () => {
      await page.goto('/')
      await chat.composer.pressSequentially('@prose')
      await expect(option(page, 'Editor')).toBeVisible()
      await page.keyboard.press('Enter')
      await chat.composer.pressSequentially('/')
      await expect(page.getByRole('option')).toHaveText([/Translate/, /Summarise a note.*notes/])
      await checkScreen(page, 'palette-phone')
      await page.keyboard.press('Tab')
      await field(page, 'language').fill('French')
      await page.keyboard.press('Enter')
      await expect(chat.composer).toBeFocused()
      await page.reload()
      await expect(model('scripted-mini')).toBeVisible()
      await chat.ask('Good day')
      await expect(chat.questions).toHaveText('Good day')
      await expect(chat.answers.locator('p')).toHaveText(['You said: Translate into French.', 'Good day'])
      await expect(page.getByText('To Editor')).toBeVisible()
      await chat.replies.getByRole('button', { name: 'Details' }).click()
      await expect(page.getByText('Instructions used:')).toContainText(/Your prompt\s*Assistant “Editor”/)
      await expect(model('scripted')).toBeVisible()
    })

    await test.step("a service's prompt asks for its arguments, and needs no text", async () => {
      await chat.composer.pressSequentially('/')
      await expect(page.getByRole('option')).toHaveCount(2)
      await page.keyboard.press('ArrowDown')
      await page.keyboard.press('Enter')
      await field(page, 'Note').fill('42')
      await press(page, 'Use prompt')
      await chat.ask('')
      await expect(chat.answers.last()).toContainText('Summarise the note 42.')
      await expect(page.getByRole('button', { name: 'Summarise a note · notes' })).toBeVisible()
    })
  })
})
