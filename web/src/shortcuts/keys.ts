import { onScopeDispose } from 'vue'

/** `Mod` is ⌘ on Apple's devices and Ctrl elsewhere. The last is the key as KeyboardEvent names it. */
export const shortcuts = {
  search: ['Mod', 'K'],
  newChat: ['Mod', 'Shift', 'O'],
  sidebar: ['Mod', 'B'],
  list: ['Mod', '/'],
  write: ['Shift', 'Escape'],
  stop: ['Mod', '.'],
} satisfies Record<string, string[]>

export type Shortcut = keyof typeof shortcuts

export const isApple = /Mac|iPhone|iPad/.test(navigator.userAgent)

export function isPressed(event: KeyboardEvent, keys: string[]): boolean {
  const key = keys.at(-1) ?? ''
  const [mod, other] = isApple ? [event.metaKey, event.ctrlKey] : [event.ctrlKey, event.metaKey]
  if (mod !== keys.includes('Mod') || other || event.altKey || event.isComposing) return false
  // Some layouts need Shift to type a sign, as the German one does for the slash.
  if (/\w/.test(key) && event.shiftKey !== keys.includes('Shift')) return false
  // A layout without Latin letters has them by their place.
  return /^[ -~]+$/.test(event.key) ? event.key.toLowerCase() === key.toLowerCase() : event.code === `Key${key}`
}

/** Runs `action` on a shortcut for as long as the calling component lives, unless a dialog or a menu has the keyboard. */
export function onShortcut(name: Shortcut, action: () => unknown): void {
  function listen(event: KeyboardEvent) {
    if (!isPressed(event, shortcuts[name])) return
    event.preventDefault()
    if (!event.repeat && !document.activeElement?.closest('[role$=dialog], [role=menu]')) action()
  }
  window.addEventListener('keydown', listen)
  onScopeDispose(() => window.removeEventListener('keydown', listen))
}
