import { createPinia } from 'pinia'
import { expect, it, vi } from 'vitest'
import { createApp } from 'vue'
import type { Instance } from '@/api/types'
import { useInstance } from '@/shell/instance'
import ChatComposer from './ChatComposer.vue'

function press(text: string, key: KeyboardEventInit) {
  const [onSend, root, pinia] = [vi.fn(), document.createElement('div'), createPinia()]
  useInstance(pinia).info = { max_message_length: 10 } as Instance
  createApp(ChatComposer, { modelValue: text, isBusy: false, isReady: true, hasNoModel: false, onSend })
    .use(pinia)
    .component('RouterLink', () => null)
    .mount(root)
  const event = new KeyboardEvent('keydown', { key: 'Enter', cancelable: true, ...key })
  root.querySelector('textarea')?.dispatchEvent(event)
  return { sent: onSend.mock.calls.length === 1, leftToBrowser: !event.defaultPrevented, shown: root.textContent }
}

it.each<[string, KeyboardEventInit, boolean]>([
  ['Enter sends', {}, true],
  ['Ctrl+Enter sends', { ctrlKey: true }, true],
  ['Shift+Enter is left to break the line', { shiftKey: true }, false],
  ['Enter during composition is left to the input method', { isComposing: true }, false],
  ['so is the Enter with which Safari ends a composition', { keyCode: 229 }, false],
  ['another key types', { key: 'a' }, false],
])('%s', (_, key, sent) => {
  expect(press('Hi', key)).toMatchObject({ sent, leftToBrowser: !sent })
})

it('does not send blank text', () => {
  expect(press(' \n\u3000', {}).sent).toBe(false)
})

it('sends up to the limit, counting an emoji once, and says why it goes no further', () => {
  expect(press('😀'.repeat(10), {}).sent).toBe(true)
  expect(press('x'.repeat(11), {})).toMatchObject({
    sent: false,
    shown: expect.stringContaining('11 of 10 characters'),
  })
})
