import { chatIn, test } from './chat'
import { checkScreen, expect } from './fixtures'
import { builtin, calls, press } from './tools'

const file = (name: string, text: string) => ({ name, mimeType: 'text/plain', buffer: Buffer.from(text) })
const chapters = (topic: string) =>
  `Every team writes down how it handles ${topic}, and reads it again each year. `.repeat(18)
const handbook = ['hiring', 'travel', 'safety', 'alerts', 'leave', 'rooms', 'visitors']
  .map(
    (topic) =>
      `## On ${topic}\n\n${topic === 'leave' ? 'Everyone has thirty days of holiday. ' : ''}${chapters(topic)}`,
  )
  .join('\n\n')

test('a base is filled, searched and chosen, and a citation opens its passage', async ({ page, chat }) => {
  const viewer = page.getByRole('dialog', { name: 'handbook.md' })
  const claim = chat.answers.locator('p').filter({ hasText: 'You have thirty days' })
  const row = (name: string) => page.getByRole('listitem').filter({ hasText: name })
  await page.getByRole('link', { name: 'Knowledge bases' }).click()
  await expect(page.getByText('No knowledge bases yet')).toBeVisible()
  await press(page, 'New knowledge base')
  await page.getByLabel('Name').fill('Staff')
  await page.keyboard.press('Enter')
  await expect(page.getByText('Search is by keywords alone')).toBeVisible()
  await page.locator('input[type=file]').setInputFiles([file('handbook.md', handbook), file('blank.txt', ' \n')])
  await expect(row('handbook.md')).toHaveAttribute('data-status', 'ready')
  await expect(row('blank.txt')).toContainText(/no text.*Failed/)
  await page.getByRole('searchbox', { name: 'A question or some words' }).fill('How many holidays?')
  await page.keyboard.press('Enter')
  await expect(page.getByRole('button', { name: /thirty days/ })).toBeVisible()
  await checkScreen(page, 'knowledge-base')
  await press(page, 'Remove “blank.txt”')
  await press(page.getByRole('alertdialog'), 'Remove')
  await expect(row('blank.txt')).toBeHidden()

  await page.getByRole('link', { name: 'New chat' }).click()
  await press(page, 'Knowledge')
  await page.getByRole('checkbox', { name: 'Staff' }).check()
  await checkScreen(page, 'knowledge-picker')
  await page.keyboard.press('Escape')
  await chat.ask(
    `${builtin('search_knowledge', { query: 'holiday' })}[[say]] You have thirty days [1], see \`a[1]\` or [9].`,
  )
  await expect(calls(page)).toContainText('Searched the knowledge')
  await expect(claim.getByRole('button')).toHaveText(['1'])
  await page.reload()
  await expect(chat.button('Knowledge: Staff')).toBeVisible()
  await checkScreen(page, 'citations')
  await page.setViewportSize({ width: 390, height: 800 })
  await claim.getByRole('button', { name: 'Source 1: handbook.md' }).press('Enter')
  await expect(viewer.locator('mark')).toContainText('thirty days of holiday')
  await expect(viewer.locator('mark')).toBeInViewport()
  await checkScreen(page, 'citation-phone')
  await press(viewer, 'Show earlier text')
  await expect(viewer).toContainText('On hiring')
})

test('a project’s chats search its base, unless a message or the chat chooses', async ({ page, api }) => {
  const chat = chatIn(page)
  const project = await api('POST', '/projects', { name: 'Move' })
  const other = await api('POST', '/knowledge-bases', { name: 'Other' })
  await page.goto(`/projects/${project.id}/knowledge`)
  await press(page, 'Create one for this project')
  await page.locator('input[type=file]').setInputFiles(file('plan.txt', 'We move in May.'))
  await expect(page.locator('[data-status=ready]')).toContainText('plan.txt')
  await checkScreen(page, 'project-knowledge')

  await page.goto(`/projects/${project.id}/new`)
  await press(page, 'Knowledge: Move')
  await page.getByRole('radio', { name: 'Next message only' }).check()
  await page.getByRole('checkbox', { name: 'Other' }).check()
  await expect(chat.button('Knowledge: 2 bases')).toBeVisible()
  await page.keyboard.press('Escape')
  await chat.ask(`${builtin('search_knowledge', { query: 'move' })}[[say]] In May [1].`)
  await press(page, 'Knowledge: Move')
  await page.getByRole('checkbox', { name: 'Move' }).uncheck()
  await page.getByRole('checkbox', { name: 'Other' }).check()
  await expect.poll(() => api('GET', `/conversations/${chat.id()}`)).toMatchObject({ knowledge_base_ids: [other.id] })
  await press(page, 'Use the project’s')
  await expect(chat.button('Knowledge: Move')).toBeVisible()

  const { knowledge_base_id: id } = await api<{ knowledge_base_id: string }>('GET', `/projects/${project.id}/knowledge`)
  await api('DELETE', `/knowledge-bases/${id}`)
  await expect(chat.button('Knowledge')).toBeVisible()
  await page.keyboard.press('Escape')
  await page.getByRole('list', { name: 'Sources' }).getByRole('button').click()
  await expect(page.getByRole('dialog', { name: 'plan.txt' })).toContainText(/has since been removed.*We move in May/)
})
