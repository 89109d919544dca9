// The chat's look, as the MCP Apps style variables.
import inter from '@fontsource-variable/inter/files/inter-latin-wght-normal.woff2?url'

const TONES = ['primary', 'secondary', 'inverse', 'info', 'danger', 'success', 'warning']
const SIZES = ['xs', 'sm', 'md', 'lg']

const combine = (...choices: string[][]) =>
  choices.reduce((names, next) => names.flatMap((name) => next.map((part) => `${name}-${part}`)), ['-'])

/** A view may refuse to start over one name that is not the specification's. */
const NAMES = [
  combine(['color'], ['background', 'text', 'border'], [...TONES, 'tertiary', 'ghost', 'disabled']),
  combine(['color-ring'], TONES),
  combine(['font'], ['sans', 'mono', 'weight-normal', 'weight-medium', 'weight-semibold', 'weight-bold']),
  combine(['font-text'], SIZES, ['size', 'line-height']),
  combine(['font-heading'], [...SIZES, 'xl', '2xl', '3xl'], ['size', 'line-height']),
  combine(['border-radius'], [...SIZES, 'xl', 'full']),
  combine(['border-width'], ['regular']),
  combine(['shadow'], ['hairline', 'sm', 'md', 'lg']),
].flat()

/** The colours are those of one theme, so that they are right in a page that sets no colour scheme. */
export function styleVariables(dark: boolean): Record<string, string> {
  const style = getComputedStyle(document.documentElement)
  const valueOf = (name: string) =>
    style.getPropertyValue(name).replace(/light-dark\(([^,()]+),\s*([^()]+)\)/g, dark ? '$2' : '$1')
  return Object.fromEntries(NAMES.map((name) => [name, valueOf(name)] as const).filter(([, value]) => value))
}

let fonts: Promise<string | undefined> | undefined

/** The chat's font as CSS that holds it, since a page can fetch nothing. Without it, a page has the system's. */
export function fontFaces() {
  return (fonts ??= fetch(inter)
    .then(async (response) => {
      const binary = Array.from(new Uint8Array(await response.arrayBuffer()), (byte) => String.fromCharCode(byte))
      const source = `url(data:font/woff2;base64,${btoa(binary.join(''))})`
      return `@font-face { font-family: 'Inter Variable'; font-weight: 100 900; src: ${source} }`
    })
    .catch(() => undefined))
}
