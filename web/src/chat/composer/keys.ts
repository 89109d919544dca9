/** Safari ends a composition before it reports the Enter that ended it, and marks that key with this code. */
const IME_KEY_CODE = 229

/** Whether a key belongs to an input method that is composing text. */
export function isComposing(event: KeyboardEvent): boolean {
  return event.isComposing || event.keyCode === IME_KEY_CODE
}

/** Whether a key sends: Enter, but not with Shift and not to confirm composed text. */
export function isSendKey(event: KeyboardEvent): boolean {
  return event.key === 'Enter' && !event.shiftKey && !isComposing(event)
}
