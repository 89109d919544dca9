import { expect, it } from 'vitest'
import { isPressed, shortcuts, type Shortcut } from './keys'

it.each<[string, KeyboardEventInit, Shortcut[]]>([
  ['Ctrl+K', { key: 'k', ctrlKey: true }, ['search']],
  ['the same with Caps Lock', { key: 'K', ctrlKey: true }, ['search']],
  ['the same on a Russian layout', { key: 'л', code: 'KeyK', ctrlKey: true }, ['search']],
  ['the key in that place on Dvorak', { key: 't', code: 'KeyK', ctrlKey: true }, []],
  ['K alone', { key: 'k' }, []],
  ['Ctrl+Shift+K', { key: 'K', ctrlKey: true, shiftKey: true }, []],
  ['AltGr+K', { key: 'k', ctrlKey: true, altKey: true }, []],
  ['Ctrl+Shift+O', { key: 'O', ctrlKey: true, shiftKey: true }, ['newChat']],
  ['the slash of a German layout', { key: '/', code: 'Digit7', ctrlKey: true, shiftKey: true }, ['list']],
  ['Shift+Escape', { key: 'Escape', shiftKey: true }, ['write']],
  ['Escape alone', { key: 'Escape' }, []],
])('%s', (_, init, want) => {
  const pressed = Object.entries(shortcuts).filter(([, keys]) => isPressed(new KeyboardEvent('keydown', init), keys))
  expect(pressed.map(([name]) => name)).toEqual(want)
})
