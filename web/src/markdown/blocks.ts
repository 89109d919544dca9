import type { Env, Token } from 'markdown-it'
import { parser } from './parser'

/** Text past this length is shown unformatted. The longest answers of models are a fraction of it. */
export const MAX_FORMATTED_LENGTH = 500_000
/** A block of more tokens than this, such as a table of 10,000 cells, is shown unformatted. */
const MAX_BLOCK_TOKENS = 40_000
/** So is everything after this many blocks. */
const MAX_BLOCKS = 3_000
/** New text can still join the last block to the one before it, as when "2" becomes "2." after a list. */
const OPEN_BLOCKS = 2

/** A top-level paragraph, list, table or the like. Without tokens it is plain text. */
export interface Block {
  start: number
  source: string
  tokens?: Token[]
}

/**
 * Returns a function that splits a growing text into blocks. It parses only the end of the text,
 * and a block that did not change stays the same object, so that it is not drawn again.
 */
export function createSplitter(): (text: string, isComplete: boolean) => Block[] {
  let blocks: Block[] = []
  let formerText = ''

  return (raw, isComplete) => {
    const text = raw.replace(/\r\n?/g, '\n')
    const firstOpen = isComplete || !text.startsWith(formerText) ? 0 : Math.max(0, blocks.length - OPEN_BLOCKS)
    const env: Env = {}
    const fresh = parse(text, firstOpen ? (blocks[firstOpen]?.start ?? 0) : 0, MAX_BLOCKS - firstOpen, env)
    // A link's definition can change any block that uses it.
    const former = env.references ? [] : blocks.slice(firstOpen)
    blocks = blocks.slice(0, firstOpen).concat(
      fresh.map((block, index) => {
        const same = former[index]
        return same?.start === block.start && same.source === block.source ? same : block
      }),
    )
    formerText = text
    return blocks
  }
}

function parse(text: string, from: number, room: number, env: Env): Block[] {
  const source = text.slice(from, MAX_FORMATTED_LENGTH)
  const lineStarts = [0, ...Array.from(source.matchAll(/\n/g), (match) => match.index + 1)]
  const offsetOf = (line = 0) => from + (lineStarts[line] ?? source.length)
  const groups = groupTopLevel(parser.parse(source, env))

  const blocks = groups.slice(0, room).map((tokens): Block => {
    const [start, end] = [offsetOf(tokens[0]?.map?.[0]), offsetOf(tokens[0]?.map?.[1])]
    const size = tokens.reduce((sum, token) => sum + 1 + (token.children?.length ?? 0), 0)
    return { start, source: text.slice(start, end), tokens: size > MAX_BLOCK_TOKENS ? undefined : tokens }
  })
  const rest = groups.length > room ? offsetOf(groups[room]?.[0]?.map?.[0]) : from + source.length
  if (rest < text.length) blocks.push({ start: rest, source: text.slice(rest) })
  return blocks
}

function groupTopLevel(tokens: Token[]): Token[][] {
  const groups: Token[][] = []
  for (const token of tokens) {
    if (token.level === 0 && token.nesting >= 0) groups.push([])
    groups.at(-1)?.push(token)
  }
  return groups
}
