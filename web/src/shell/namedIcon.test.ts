import { expect, test } from 'vitest'
import { h, render } from 'vue'
import { namedIcon } from './namedIcon'

test.each([
  ['book-open', 'book-open'],
  ['home', 'home'],
  ['chart', 'chart-line'],
  ['no-such-icon', 'app-window'],
  ['constructor', 'app-window'],
  ['', 'app-window'],
])('"%s" is drawn as %s', { timeout: 60_000 }, async (name, drawn) => {
  const place = document.createElement('div')
  render(h(await namedIcon(name)), place)
  expect(place.querySelector(`svg.lucide-${drawn} > path`)).not.toBeNull()
})
