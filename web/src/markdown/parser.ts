import createMarkdown, { type StateBlock, type StateCore, type StateInline } from 'markdown-it'
import { maths } from './maths'

/** Quotes and lists nested deeper than this are shown as the text they were written in. */
const MAX_BLOCK_DEPTH = 32
const LINE_BREAK = /^<br ?\/?>/i
const TASK_MARK = /^\[([ xX])\] /

/** GitHub-flavoured Markdown with maths. HTML is not part of it, and so stays text. */
export const parser = createMarkdown({ html: false, linkify: true, breaks: true }).use(maths)

// File names such as main.rs and setup.py are not addresses.
parser.linkify.set({ fuzzyLink: false })
// Which addresses may be followed is decided where links are drawn, so that a refused one keeps its label.
parser.validateLink = () => true
parser.block.ruler.before('maths', 'too_deep', tooDeep)
parser.inline.ruler.push('line_break', lineBreak)
parser.core.ruler.push('tasks', tasks)

function tooDeep(state: StateBlock, line: number): boolean {
  if (state.level < MAX_BLOCK_DEPTH) return false
  state.push('plain', '', 0).content = state.getLines(line, line + 1, state.blkIndent, false)
  state.line = line + 1
  return true
}

/** `<br>` is the only way to break a line in a table cell, and models use it. */
function lineBreak(state: StateInline, silent: boolean): boolean {
  const tag = LINE_BREAK.exec(state.src.slice(state.pos, state.pos + 6))?.[0]
  if (!tag) return false
  if (!silent) state.push('hardbreak', 'br', 0)
  state.pos += tag.length
  return true
}

function tasks(state: StateCore): void {
  state.tokens.forEach((item, index) => {
    if (item.type !== 'list_item_open') return
    const inline = state.tokens[index + 2]
    const text = inline?.children?.[0]
    const mark = TASK_MARK.exec(inline?.content ?? '')?.[0]
    if (!mark || !text?.content.startsWith(mark)) return
    text.content = text.content.slice(mark.length)
    item.attrSet('class', 'task')
    inline?.children?.unshift(new state.Token(mark === '[ ] ' ? 'task_open' : 'task_done', '', 0))
  })
}
