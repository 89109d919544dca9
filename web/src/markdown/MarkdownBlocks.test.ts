import { describe, expect, it, vi } from 'vitest'
import { createApp } from 'vue'
import MarkdownBlocks from './MarkdownBlocks.vue'
import { parser } from './parser'

// Workers and layout exist only in a browser, whose tests cover these three.
vi.mock('./highlight', () => ({ highlight: async () => undefined }))
vi.mock('./typeset', () => ({ typeset: () => undefined }))
vi.mock('./diagram', () => ({ drawDiagram: () => new Promise(() => undefined) }))

function draw(text: string): HTMLElement {
  const root = document.createElement('div')
  createApp(MarkdownBlocks, { text }).mount(root)
  return root
}

const textsOf = (root: HTMLElement, selector: string) =>
  [...root.querySelectorAll(selector)].map((found) => found.textContent)

const formulas = (text: string) =>
  parser
    .parse(text, {})
    .flatMap((token) => token.children ?? [token])
    .filter((token) => token.type.startsWith('math_'))
    .map((token) => (token.type === 'math_display' ? `[${token.content}]` : token.content))

describe('formatting', () => {
  it('draws tables, with alignment and line breaks', () => {
    const root = draw('| a | b |\n|---|--:|\n| x<br>y | ~~2~~ |')
    expect(textsOf(root, 'th')).toEqual(['a', 'b'])
    expect(root.querySelector('td br')).not.toBeNull()
    expect(root.querySelector('td:has(s)')?.getAttribute('style')).toContain('right')
  })

  it('draws task lists', () => {
    const root = draw('- [x] eat\n- [ ] sleep\n- [y] plain')
    expect([...root.querySelectorAll('[role=img]')].map((mark) => mark.getAttribute('aria-label'))).toEqual([
      'Done',
      'Not done',
    ])
    expect(textsOf(root, 'li')).toEqual(['eat', 'sleep', '[y] plain'])
  })

  it('labels code with its language and keeps it to the letter, also inside a list', () => {
    const root = draw('1. Run:\n\n   ```Go title="x"\n   \ta := "<b>&amp;$x$"\n\n   b\n   ```')
    expect(textsOf(root, 'li figcaption')).toEqual(['go'])
    expect(textsOf(root, 'pre')).toEqual(['\ta := "<b>&amp;$x$"\n\nb'])
  })

  it('links addresses, but not file names', () => {
    expect(textsOf(draw('See https://example.com/a and main.rs.'), 'a')).toEqual(['https://example.com/a'])
  })
})

describe('maths', () => {
  it.each<[string, string[]]>([
    ['It costs $4, or $35 a year, and $x^2$', ['x^2']],
    ['From $5-$10', []],
    ['From 5$/6$, or 10 $ and 20 $', []],
    ['Set $HOME/$USER and ${A}${B}', []],
    ['Pay $5 with `$x$` or \\$y$', []],
    ['the $n$th term, $a_1 * b_2 * c$ and $ \\pi $', ['n', 'a_1 * b_2 * c', '\\pi']],
    ['$\\$5$', ['\\$5']],
    ['So \\( a \\) and \\[ b \\] and $$c$$.', ['a', '[b]', '[c]']],
    ['Then:\n$$\na\n=\n- b\n$$\nDone', ['[a\n=\n- b]']],
    ['- item\n  \\[\n  a \\\\[2pt] b\n  \\]', ['[a \\\\[2pt] b]']],
    ['> $$x$$', ['[x]']],
    ['$$a$$ and $$b$$', ['[a]', '[b]']],
    ['$$\nnever closed', []],
    ['```\n$$x$$\n```', []],
  ])('%j holds %j', (text, want) => {
    expect(formulas(text)).toEqual(want)
  })
})

describe('model output', () => {
  it.each([
    '<script>alert(1)</script>',
    '<img src=x onerror=alert(1)>',
    '<iframe src=x></iframe>',
    '<style>body { display: none }</style>',
    '<br onclick=alert(1)>',
    '{{ 1 + 1 }}',
  ])('%s stays text', (text) => {
    const root = draw(text)
    expect(root.textContent).toBe(text)
    expect(root.querySelector('p *')).toBeNull()
  })

  it.each([
    'javascript:alert(1)',
    'JaVaScRiPt:alert(1)',
    '&#106;avascript:alert(1)',
    'data:text/html,x',
    'file:///x',
    'blob:x',
    'vbscript:x',
  ])('cannot link to %s', (address) => {
    const root = draw(`[label](${address}) ![picture](${address})`)
    expect(root.querySelector('a, img')).toBeNull()
    expect(root.textContent).toBe('label picture')
  })

  it('opens a link in a new tab that is told nothing', () => {
    const link = draw('[a](https://example.com/?q=1)').querySelector('a')
    expect([link?.href, link?.target, link?.rel]).toEqual([
      'https://example.com/?q=1',
      '_blank',
      'noopener noreferrer nofollow',
    ])
  })

  it.each([
    '![cat](https://example.com/c.png)',
    '![cat](//example.com/c.png)',
    '![cat](https://trusted.test@example.com/c.png)',
    '![cat][1]\n\n[1]: https://example.com/c.png',
    '[![cat](https://example.com/c.png)](https://example.org)',
  ])('%j is one link that names the host, and no image', (text) => {
    const root = draw(text)
    expect(root.querySelector('img')).toBeNull()
    expect(textsOf(root, 'a')).toEqual(['catexample.com'])
  })
})

describe('pathological input', () => {
  const depthOf = (element: Element): number => 1 + Math.max(0, ...[...element.children].map(depthOf))

  it.each([
    ['quotes', `${'> '.repeat(20_000)}core`],
    ['lists', `${'- '.repeat(5_000)}core`],
    ['emphasis', `${'*a '.repeat(5_000)}core${' a*'.repeat(5_000)}`],
    ['brackets', `${'['.repeat(20_000)}core${']'.repeat(20_000)}`],
  ])('of deeply nested %s gives a shallow page that keeps the text', (_, text) => {
    const root = draw(text)
    expect(root.textContent).toContain('core')
    expect(depthOf(root)).toBeLessThan(100)
  })

  it.each(['$', '$1 ', '\\(', '\\[ ', '\\[\n'])('of thousands of %j holds no formula', (piece) => {
    expect(formulas(piece.repeat(10_000))).toEqual([])
  })

  it('of a huge code block is shown whole', () => {
    const code = 'let x = 1\n'.repeat(40_000)
    expect(textsOf(draw(`\`\`\`js\n${code}\`\`\``), 'pre')).toEqual([code.trimEnd()])
  })
})
