// Tokens become Vue nodes and never an HTML string, so model output has no way to write markup.
import type { Token } from 'markdown-it'
import { h, type VNodeChild } from 'vue'
import { withCitations } from '@/citations/marks'
import CodeBlock from './CodeBlock.vue'
import DiagramBlock from './DiagramBlock.vue'
import ImageChip from './ImageChip.vue'
import { safeUrl } from './links'
import MathFormula from './MathFormula.vue'
import TableFrame from './TableFrame.vue'
import TaskMark from './TaskMark.vue'

/** Elements nested deeper than this keep their text and lose their formatting. */
const MAX_DEPTH = 48

/** Draws one block. While `isGrowing`, its last token may be only half written. */
export function toNodes(tokens: Token[], isGrowing = false): VNodeChild[] {
  const root: VNodeChild[] = []
  const open: { token: Token; children: VNodeChild[] }[] = []
  const add = (node: VNodeChild) => (open.at(-1)?.children ?? root).push(node)
  const lastLeaf = tokens.findLast((token) => token.nesting === 0)
  let flattened = 0

  for (const token of tokens) {
    if (token.nesting === 0) {
      const isInLink = open.some((parent) => parent.token.tag === 'a')
      add(leaf(token, isGrowing && token === lastLeaf, isInLink))
    } else if (token.nesting === 1) {
      if (open.length < MAX_DEPTH) open.push({ token, children: [] })
      else flattened++
    } else if (flattened > 0) {
      flattened--
    } else {
      const closed = open.pop()
      if (closed) add(element(closed.token, closed.children))
    }
  }
  return root
}

function element(token: Token, children: VNodeChild[]): VNodeChild {
  if (token.hidden) return h('span', children) // The paragraph of a tight list.
  if (token.tag === 'table') return h(TableFrame, () => children)
  // An answer's headings rank below the page's and the message's own.
  if (token.tag === 'h1' || token.tag === 'h2') return h(token.tag, { 'aria-level': 3 }, children)
  // Attributes here are the parser's own: a list's start, a cell's alignment, a task's class.
  if (token.tag !== 'a') return h(token.tag, Object.fromEntries(token.attrs ?? []), children)
  const url = safeUrl(String(token.attrGet('href')))
  return url
    ? h('a', { href: url.href, target: '_blank', rel: 'noopener noreferrer nofollow' }, children)
    : h('span', children)
}

function leaf(token: Token, isGrowing: boolean, isInLink: boolean): VNodeChild {
  switch (token.type) {
    case 'inline':
      return toNodes(token.children ?? [])
    case 'softbreak':
    case 'hardbreak':
    case 'hr':
      return h(token.tag)
    case 'code_inline':
      return h('code', token.content)
    case 'fence':
    case 'code_block':
      return code(token, isGrowing)
    case 'math_inline':
    case 'math_display':
      return h(MathFormula, { tex: token.content, display: token.type === 'math_display' })
    case 'image':
      return h(ImageChip, { address: String(token.attrGet('src')), label: token.content, isInLink })
    case 'task_open':
    case 'task_done':
      return h(TaskMark, { done: token.type === 'task_done' })
    case 'text':
      return isInLink ? token.content : withCitations(token.content)
    case 'plain':
      return h('p', token.content)
    default:
      return token.content
  }
}

function code(token: Token, isGrowing: boolean): VNodeChild {
  const language = /^[\w#+-]{1,30}/.exec(token.info.trim())?.[0].toLowerCase() ?? ''
  const source = token.content.replace(/\n$/, '')
  if (language === 'mermaid' && !isGrowing) return h(DiagramBlock, { source })
  if (language === 'math' && !isGrowing) return h(MathFormula, { tex: source, display: true })
  return h(CodeBlock, { code: source, language, isGrowing })
}
