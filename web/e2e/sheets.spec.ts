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

  await chat.replies.getByRole('button', { name: 'Open people.csv' }).click()
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download' }).click()
  expect(await readFile(await (await download).path(), 'utf8')).toBe(
    'Code;Name;Greeting\r\n00123;Zoë;Dear Zoë\r\n00007;Ada;Dear Ada\r\n',
  )
})

test('the run page counts the rows of a fill as they are done', async ({ page, api, hold }) => {
  const lastRow = hold()
  const prompt = builtin('sheet_fill', { column: 'Greeting', instruction: 'Dear {Name}' })
  const { id } = await api('POST', '/pipelines', { name: 'Greet', steps: [{ name: 'Write greetings', prompt }] })
  const names = ['Name', ...Array.from({ length: 59 }, (_, n) => `Guest ${n}`), lastRow.at]
  await page.goto(`/workflows/sheets/${id}`)
  await page.getByRole('button', { name: 'Run', exact: true }).click()
  await page
    .getByLabel('Spreadsheet', { exact: true })
    .setInputFiles({ name: 'guests.csv', mimeType: 'text/csv', buffer: Buffer.from(names.join('\n')) })
  await page.getByRole('button', { name: 'Start run' }).click()

  await expect(page.getByText('50 of 60 rows')).toBeVisible()
  await checkScreen(page, 'run-filling')
  await lastRow.release()
  await expect(page.getByText('60 cells changed')).toBeVisible()
})
