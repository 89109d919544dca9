import { readFile } from 'node:fs/promises'
import { test } from './chat'
import { checkScreen, expect } from './fixtures'
import { builtin, calls } from './tools'

test('a spreadsheet is fixed in the chat and comes back as a download', async ({ page, chat }) => {
  const buffer = Buffer.from('Code;Name\r\n00123;Zoë\r\n00007;Ada\r\n00007;ada\r\n')
  await page.locator('input[type=file]').setInputFiles({ name: 'people.csv', mimeType: 'text/csv', buffer })
  await chat.ask(
    builtin('sheet_remove_duplicates') +
      builtin('sheet_fill', { column: 'Greeting', instruction: 'Dear {Name}' }) +
      builtin('sheet_download'),
  )
  await expect(calls(page)).toContainText(['Removed duplicates', 'Filled a column', 'Saved the spreadsheet'])
  await checkScreen(page, 'sheet-fixed')

  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'people.csv' }).last().click()
  expect(await readFile(await (await download).path(), 'utf8')).toBe(
    'Code;Name;Greeting\r\n00123;Zoë;Dear Zoë\r\n00007;Ada;Dear Ada\r\n',
  )
})
