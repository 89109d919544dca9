import type { MarkdownIt, StateBlock, StateInline } from 'markdown-it'

/** How far a displayed formula's end is looked for. */
const MAX_FORMULA_LINES = 100
const CLOSERS: Record<string, string | undefined> = { $$: '$$', '\\[': '\\]', '\\(': '\\)' }

/** Reads `$…$` and `\(…\)` as `math_inline` tokens, and `$$…$$` and `\[…\]` as `math_display`. */
export function maths(md: MarkdownIt): void {
  md.inline.ruler.before('escape', 'maths', inlineFormula)
  md.block.ruler.before('table', 'maths', blockFormula, { alt: ['paragraph', 'reference', 'blockquote', 'list'] })
}

function inlineFormula(state: StateInline, silent: boolean): boolean {
  const { src, pos } = state
  const pair = src.slice(pos, pos + 2)
  const opener = CLOSERS[pair] ? pair : '$'
  if (!src.startsWith(opener, pos)) return false
  const closer = CLOSERS[opener] ?? '$'
  const end = findCloser(state, opener, closer)
  if (end < 0) return false
  const tex = src.slice(pos + opener.length, end)
  if (!tex.trim() || tex.includes('`')) return false
  if (opener === '$' && !readsAsFormula(src.charAt(pos - 1), tex, src.charAt(end + 1))) return false
  if (!silent)
    state.push(opener === '$' || opener === '\\(' ? 'math_inline' : 'math_display', '', 0).content = tex.trim()
  state.pos = end + closer.length
  return true
}

/** Gives up at the next opener, so that a text full of them is still read once. */
function findCloser({ src, pos, posMax }: StateInline, opener: string, closer: string): number {
  for (let at = pos + opener.length; at + closer.length <= posMax; at++) {
    if (src.startsWith(closer, at)) return at
    if (src.startsWith(opener, at)) break
    if (src[at] === '\\') at++
  }
  return -1
}

/** Tells `$x^2$` from prices (`$4, or $35`, `5$/6$`) and shell variables (`$HOME/$USER`). */
function readsAsFormula(before: string, tex: string, after: string): boolean {
  if (/[\d$]/.test(before) || /[\dA-Z{]/.test(after)) return false
  const padding = [tex.charAt(0), tex.charAt(tex.length - 1)].filter((edge) => /\s/.test(edge)).length
  return padding === 0 || (padding === 2 && /\\[a-z]|\^/i.test(tex))
}

/** A formula on lines of its own is taken whole, before a line like `- x` or `=` can mean something else. */
function blockFormula(state: StateBlock, first: number, end: number, silent: boolean): boolean {
  const textOf = (line: number) =>
    state.src.slice((state.bMarks[line] ?? 0) + (state.tShift[line] ?? 0), state.eMarks[line])
  const opener = textOf(first).slice(0, 2)
  const closer = opener === '\\(' ? undefined : CLOSERS[opener]
  if (!closer) return false

  const lines: string[] = []
  for (let line = first; line < Math.min(end, first + MAX_FORMULA_LINES); line++) {
    const text = textOf(line)
      .slice(line === first ? 2 : 0)
      .trimEnd()
    if (text.startsWith('```') || (text && (state.sCount[line] ?? 0) < state.blkIndent)) return false
    const at = text.indexOf(closer)
    if (at < 0) {
      lines.push(text)
      continue
    }
    if (at + 2 < text.length) return false
    if (silent) return true
    const token = state.push('math_display', '', 0)
    token.content = [...lines, text.slice(0, at)].join('\n').trim()
    token.map = [first, line + 1]
    state.line = line + 1
    return true
  }
  return false
}
