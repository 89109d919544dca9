import { readFile } from 'node:fs/promises'
import type { Page } from '@playwright/test'
import { test } from './chat'
import { checkScreen, expect, phone } from './fixtures'
import { call, cards, press } from './tools'

const file = (name: string, content: string) => ({ name, mimeType: '', buffer: Buffer.from(content, 'latin1') })

const scan = file(
  'Contract.pdf',
  `%PDF-1.4
1 0 obj << /Type /Catalog /Pages 2 0 R >> endobj
2 0 obj << /Type /Pages /Count 1 /Kids [3 0 R] >> endobj
3 0 obj << /Type /Page /Parent 2 0 R /MediaBox [0 0 9 9] /Contents 4 0 R >> endobj
4 0 obj << /Length 12 >> stream
0 0 9 9 re f
endstream endobj
trailer << /Root 1 0 R >>`,
)

/** Holds a photo of many megabytes, as a drag or the clipboard would. */
const photoInHand = (page: Page) =>
  page.evaluateHandle(async () => {
    const canvas = new OffscreenCanvas(3000, 400)
    const pen = canvas.getContext('2d') as OffscreenCanvasRenderingContext2D
    const pixels = pen.createImageData(canvas.width, canvas.height)
    pixels.data.forEach(
      (_, at) => (pixels.data[at] = at % 4 === 3 ? 255 : ((at % 4) * (at % 12_000)) / 120 + Math.random() * 60),
    )
    pen.putImageData(pixels, 0, 0)
    const hand = new DataTransfer()
    hand.items.add(new File([await canvas.convertToBlob()], 'Harbour.png', { type: 'image/png' }))
    return hand
  })

test('files are picked and dropped, say what a model gets of them, and stay with their message', async ({
  page,
  chat,
}) => {
  const form = page.locator('form').last()
  const open = (name: string) => page.getByRole('button', { name: `Open ${name}` })
  const picking = page.waitForEvent('filechooser')
  await chat.button('Attach files').press('Enter')
  await (
    await picking
  ).setFiles([scan, file('Notes.txt', 'Grüße aus Köln\r\n'), file('Budget.xls', '\xD0\xCF\x11\xE0')])

  const dataTransfer = await photoInHand(page)
  await chat.composer.dispatchEvent('dragenter', { dataTransfer })
  await expect(page.getByText('Drop files to attach them')).toBeVisible()
  await chat.composer.dispatchEvent('drop', { dataTransfer })
  await expect(open('Harbour.jpg').getByRole('img')).toHaveJSProperty('naturalWidth', 2048)
  await expect(form).toContainText('scripted can’t see images')
  await expect(form).toContainText('Contract.pdf: Page 1 is a scan', { timeout: 60_000 })
  await expect(form.getByRole('alert')).toContainText('save it as .xlsx')
  await expect(chat.button('Send')).toBeDisabled()
  await checkScreen(page, 'files-composer')

  await press(page, 'Remove Budget.xls')
  await page.reload()
  await expect(open('Notes.txt')).toBeVisible()
  await chat.ask('What is this?')
  await expect(chat.answers).toContainText('Grüße aus Köln')
  await expect(form.getByRole('listitem')).toHaveCount(0)
  await checkScreen(page, 'files-sent')

  await open('Notes.txt').click()
  await expect(page.getByRole('region', { name: 'Text of Notes.txt' })).toHaveText('Grüße aus Köln')
  await checkScreen(page, 'files-preview')
  const download = page.waitForEvent('download')
  await page.getByRole('link', { name: 'Download' }).click()
  expect(await readFile(await (await download).path(), 'latin1')).toBe('Grüße aus Köln\r\n')
  await page.keyboard.press('Escape')

  await press(page, 'Edit')
  await press(page, 'Remove Notes.txt')
  await press(page.locator('article'), 'Send')
  await expect(chat.replies).toHaveAttribute('data-status', 'done')
  await expect(chat.answers).toContainText('Contract.pdf')
  await expect(chat.answers).not.toContainText('Köln')
})

test.describe('on a phone', () => {
  test.use(phone)

  test('a long paste becomes a file, which outlasts failures and is shown before a service gets it', async ({
    page,
    chat,
  }) => {
    const text = 'A line of the log.\n'.repeat(600)
    const paste = () =>
      chat.composer.evaluate((area, pasted) => {
        const clipboardData = new DataTransfer()
        clipboardData.setData('text/plain', pasted)
        area.dispatchEvent(new ClipboardEvent('paste', { clipboardData, bubbles: true, cancelable: true }))
      }, text)
    await paste()
    await press(page, 'Put it in the message')
    await expect(chat.composer).toHaveValue(text)

    await page.route('**/api/v1/files?*', (route) => route.abort(), { times: 1 })
    await paste()
    const stored = page.waitForResponse('**/api/v1/files?*')
    await press(page, 'Try Pasted text.txt again')
    const { id } = (await (await stored).json()) as { id: string }

    await page.route('**/messages', (route) => route.abort(), { times: 1 })
    await chat.composer.fill(call('add_note', { text: `attachment://${id}` }))
    await press(page, 'Send')
    await expect(page.getByRole('alert').first()).toContainText('Not sent')
    await press(page, 'Send')
    await expect(cards(page).getByRole('button', { name: 'Open Pasted text.txt' })).toBeVisible()
    await checkScreen(page, 'files-approval-phone')
    await press(page, 'Allow')
    await expect(chat.answers).toContainText(`/download/${id}/`)
  })
})
