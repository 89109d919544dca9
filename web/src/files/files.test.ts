import { expect, test, vi } from 'vitest'
import type { Model } from '@/api/types'
import { caveatsOf } from './describe'
import { flawText } from './problems'
import { createTray } from './tray'
import type { StoredFile } from './upload'
import { useAttachments } from './useAttachments'

vi.mock('./prepare', async (original) => ({
  ...(await original<typeof import('./prepare')>()),
  loadLimits: () => Promise.resolve({ per_message: 3, images_per_message: 1 }),
  prepare: () => new Promise(() => undefined),
}))

const model = (facts: Partial<Model>) => ({ name: 'Tiny', context_window: 1000, ...facts }) as Model
const stored = (name: string, facts: Partial<StoredFile>) => ({ name, kind: 'document', ...facts }) as StoredFile

test('files past a limit are named, and the others are kept', async () => {
  const tray = createTray()
  const names = ['a.png', 'b.png', 'c.txt', 'd.txt', 'e.txt']
  await tray.add(names.map((name) => new File(['x'], name, { type: name.endsWith('png') ? 'image/png' : '' })))
  expect(tray.uploads.map(({ source }) => source.name)).toEqual(['a.png', 'c.txt', 'd.txt'])
  expect(tray.refusals.value).toEqual([
    expect.stringMatching(/3 files.*e\.txt/),
    expect.stringMatching(/image.*b\.png/),
  ])
  expect(await tray.paste('A long text')).toBe(false)
})

test('a message waits for a file from the moment at which it is chosen', async () => {
  const attachments = useAttachments(() => 'draft', 'ada')
  const received = attachments.receive((tray) => tray.add([new File(['x'], 'a.txt')]))
  expect(attachments.isIncomplete.value).toBe(true)
  await received
  expect(attachments.isIncomplete.value).toBe(true)
})

test('the user hears of each file that the model will not get whole', () => {
  const files = [
    stored('first', { text_size: 1500 }),
    stored('second', { text_size: 1500 }),
    stored('sheet', { kind: 'spreadsheet', text_size: 9000 }),
  ]
  const told = (facts: Partial<Model>) => caveatsOf(files, model(facts)).map(({ name, text }) => `${name}: ${text}`)
  expect(told({ tools: true })).toEqual([expect.stringMatching(/^second: .*search/)])
  expect(told({ tools: false })).toEqual(
    [/^second: .*only the start/, /^sheet: /].map((text) => expect.stringMatching(text) as unknown),
  )
  expect(caveatsOf([stored('photo', { kind: 'image' })], model({ vision: true }))).toEqual([])
})

test('a flaw names its pages, in the words of the server where only those have them', () => {
  expect(flawText({ code: 'pdf_scanned', message: '', pages: '2, 5–7' })).toContain('Pages 2, 5–7 are scans')
  expect(flawText({ code: 'pdf_scanned', message: 'On page 2.' })).toBe('On page 2.')
})
