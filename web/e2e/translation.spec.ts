import { readFile } from 'node:fs/promises'
import type { Page } from '@playwright/test'
import { test } from './chat'
import { checkScreen, expect } from './fixtures'
import { button, confirmDeletion } from './steps'

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg=='

async function pick(page: Page, picker: RegExp, typed: string) {
  await page.getByRole('button', { name: picker }).click()
  await page.getByRole('combobox').fill(typed)
  await page.keyboard.press('Enter')
}

test('a text, an image and a whole document are translated', async ({ page, api, hold }) => {
  await page.goto('/workflows')
  await page.getByRole('main').getByRole('link', { name: 'Translation' }).click()
  const source = page.getByRole('textbox', { name: 'Text to translate' })
  const result = page.getByRole('region', { name: 'Translation', exact: true })
  const attach = (name: string, mimeType: string, buffer: Buffer) =>
    page.locator('input[type=file]').setInputFiles({ name, mimeType, buffer })

  await expect(button(page, 'Swap the languages')).toBeDisabled()
  await page.getByRole('button', { name: /^Translate into/ }).click()
  await expect(page.getByRole('option')).toHaveCount(19)
  await checkScreen(page, 'translation-languages')
  await page.keyboard.type('ARAB')
  await page.keyboard.press('Enter')
  await pick(page, /^Translate from/, 'francais')
  await source.fill('[[say]] مرحبا بالعالم!')
  await source.press('Control+Enter')
  await expect(result.getByText('مرحبا بالعالم!')).toHaveCSS('direction', 'rtl')
  await button(page, 'Copy the translation').click()
  expect(await page.evaluate(() => navigator.clipboard.readText())).toBe('مرحبا بالعالم!')
  await button(page, 'Swap the languages').click()
  await expect(source).toHaveValue('مرحبا بالعالم!')
  await expect(source).toHaveCSS('direction', 'rtl')
  await expect(result).toContainText('[[say]]')
  await expect(button(page, 'Translate into: French')).toBeVisible()

  await attach('sign.png', 'image/png', Buffer.from(PIXEL, 'base64'))
  await expect(page.getByText('This model can’t read images.')).toBeVisible()
  await expect(button(page, 'Translate')).toBeDisabled()

  const { at, release } = hold()
  const paragraph = (start: string) => `${start}${' Une phrase de plus.'.repeat(250)}`
  const text = [paragraph('Un.'), `${paragraph('Deux.')} [[say]] Fin. ${at}`].join('\n\n')
  await pick(page, /^Translate from/, 'detect')
  const deleted = page.waitForResponse((response) => response.request().method() === 'DELETE')
  await attach('Rapport.txt', 'text/plain', Buffer.from(text))
  await expect(source).toHaveValue(/^Un\. Une phrase/)
  await expect(page.getByText(/The document has 10,\d+ characters, and was cut/)).toBeVisible()
  expect((await deleted).status(), 'the upload is gone once it has been read').toBe(204)
  await button(page, 'Translate').click()
  await expect(result).toContainText('You said: Un.')
  await checkScreen(page, 'translation')

  await button(page, 'Translate all of it').click()
  await expect(page.getByText('1 of 2 parts')).toBeVisible()
  await api('PATCH', '/me', { language: 'de' })
  await page.setViewportSize({ width: 390, height: 1100 })
  await page.reload()
  await expect(page.getByText('1 von 2 Teilen')).toBeVisible()
  await checkScreen(page, 'translation-phone')
  await release()
  const downloading = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Herunterladen' }).click()
  const download = await downloading
  expect(download.suggestedFilename()).toBe('Rapport.fr.md')
  expect(await readFile(await download.path(), 'utf8')).toBe(`You said: ${paragraph('Un.')}\n\nFin.\n`)

  await api('PATCH', '/me', { language: 'en' })
  await button(page, 'Delete “Rapport.txt”').click()
  await confirmDeletion(page)
  await expect(page.getByRole('heading', { name: 'Documents' })).toBeHidden()
})
