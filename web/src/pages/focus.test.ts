import { expect, onTestFinished, test, vi } from 'vitest'
import { openChannel } from './channel'
import { guardFocus } from './focus'

/** A page that has just taken the focus from a field, and whose outer frame answers nothing. */
function takeFocus() {
  const field = document.body.appendChild(document.createElement('textarea'))
  const frame = document.body.appendChild(document.createElement('iframe'))
  const life = new AbortController()
  onTestFinished(() => field.remove())
  const ends = { outer: () => frame.contentWindow, method: vi.fn(), actsCount: vi.fn(), onStage: vi.fn() }
  const isActive = vi.fn(openChannel(ends, life.signal).isActive)
  field.focus()
  guardFocus({ frame: () => frame, isActive, onPersistence: vi.fn() }, life.signal)
  frame.focus()
  window.dispatchEvent(new Event('blur'))
  function stop() {
    life.abort()
    frame.remove()
  }
  return { field, isActive, stop }
}

test('the field gets the focus back from a page that is stopped at once', async () => {
  const { field, stop } = takeFocus()
  stop()
  await vi.waitFor(() => expect(document.activeElement).toBe(field))
})

test('and from one that is stopped while its frame is asked about it', async () => {
  const { field, isActive, stop } = takeFocus()
  await vi.waitFor(() => expect(isActive).toHaveBeenCalled())
  stop()
  await vi.waitFor(() => expect(document.activeElement).toBe(field))
})
