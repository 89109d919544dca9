import { expect, it, vi } from 'vitest'
import { seeded } from '@/events/testing'
import { createSplitter, MAX_FORMATTED_LENGTH, type Block } from './blocks'
import { parser } from './parser'

const pieces = [
  '# Title',
  'Some *words*\nand more',
  '- a\n- b',
  '1. one',
  '2. two',
  '> quote',
  '```js\na\n\nb\n```',
  '| a |\n|---|\n| 1 |',
  '$$\nx\n$$',
  '---',
  '  indented',
]
const outline = (blocks: Block[]) =>
  blocks.map(({ source, tokens }) => [source, tokens?.map((token) => token.type + token.content)])

it('gives the same blocks for text that streams in as for the whole', () => {
  for (let seed = 1; seed <= 100; seed++) {
    const random = seeded(seed)
    const text = Array.from(
      { length: 12 },
      () => pieces[random(pieces.length)] + ['\n', '\n\n', '\r\n\r\n'][random(3)],
    ).join('')
    const split = createSplitter()
    for (let end = 0; end < text.length; end += 1 + random(8)) split(text.slice(0, end), false)
    expect(outline(split(text, false)), `seed ${seed}`).toEqual(outline(createSplitter()(text, true)))
  }
})

it('parses only the end of a growing text, and keeps finished blocks to the last', () => {
  const split = createSplitter()
  const text = 'A paragraph.\n\n'.repeat(100)
  const before = split(text, false)
  const parse = vi.spyOn(parser, 'parse')
  split(`${text}More`, false)
  expect(parse.mock.calls.map(([source]) => source)).toEqual(['A paragraph.\n\nA paragraph.\n\nMore'])
  expect(split(`${text}More.`, true).filter((block, index) => block === before[index])).toHaveLength(100)
})

it('starts over when the text is replaced', () => {
  const split = createSplitter()
  split('a\n\nb\n\nc\n\nd', false)
  expect(split('new', false).map((block) => block.source)).toEqual(['new'])
})

it('resolves a link whose definition comes last', () => {
  const split = createSplitter()
  const text = 'See [this][1].\n\nb\n\nc\n\nd\n\n'
  split(text, false)
  const [first] = split(`${text}[1]: https://example.com`, true)
  expect(first.tokens?.[1].children?.map((token) => token.type)).toContain('link_open')
})

it.each([
  ['too long', 'x'.repeat(MAX_FORMATTED_LENGTH + 5)],
  ['of too many blocks', '# x\n'.repeat(5_000)],
  ['of too many tokens', '*x* '.repeat(20_000)],
])('ends a text that is %s unformatted, with nothing lost', (_, text) => {
  const blocks = createSplitter()(text, true)
  expect(blocks.at(-1)?.tokens).toBeUndefined()
  expect(blocks.map((block) => block.source).join('')).toBe(text)
})
