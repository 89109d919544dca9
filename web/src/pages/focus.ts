// A browser lets any frame take the focus, after which the keys that were meant for the composer are acts on the page.

/** No hand gets from a key to a click this quickly. */
const STILL_TYPING = 250
/** How long a browser takes a click or a key for recent. */
const ACTIVATION = 5000
const MAX_THEFTS = 5

interface Guarded {
  frame: () => HTMLElement | null
  /** Whether the browser holds that the user has just acted on the page. */
  isActive: () => Promise<boolean>
  onPersistence: () => void
}

const asField = (target: unknown) =>
  target instanceof HTMLElement && target.matches('textarea, input, [contenteditable]') ? target : undefined

/** Gives the focus back to a field that the page takes it from. The returned function says whether acts count now. */
export function guardFocus({ frame, isActive, onPersistence }: Guarded, signal: AbortSignal) {
  let field = asField(document.activeElement)
  let typedAt = -Infinity
  let voidUntil = -Infinity
  let thefts = 0
  let checking: Promise<unknown> = Promise.resolve()

  async function check(left: HTMLElement, wasTyping: boolean) {
    await new Promise((resolve) => setTimeout(resolve))
    // A page that has gone meanwhile has left the focus nowhere.
    if (document.activeElement !== (signal.aborted ? document.body : frame())) return
    field = undefined
    if (!wasTyping && (await isActive())) return
    left.focus({ preventScroll: true })
    if (await isActive()) voidUntil = performance.now() + ACTIVATION // A key got through.
    if (++thefts % MAX_THEFTS === 0 && !signal.aborted) onPersistence()
  }

  const options = { signal, capture: true }
  window.addEventListener('focusin', ({ target }) => target === frame() || (field = asField(target)), options)
  window.addEventListener('pointerdown', ({ target }) => (field = asField(target)), options)
  window.addEventListener(
    'keydown',
    ({ key, target }) => {
      field = key === 'Tab' ? undefined : asField(target)
      typedAt = key === 'Enter' ? -Infinity : performance.now()
    },
    options,
  )
  function onBlur() {
    if (field) checking = check(field, performance.now() - typedAt < STILL_TYPING)
  }
  window.addEventListener('blur', onBlur, { signal })

  return async () => {
    await checking
    return performance.now() > voidUntil
  }
}
