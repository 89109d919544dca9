import { h, type VNodeChild } from 'vue'
import CitationMark from './CitationMark.vue'

/** Models also write [1, 2], [^1] and 【1】. internal/citation reads the same forms. */
const mark = /([[【]\^?\d{1,6}(?: ?[,;] ?\d{1,6})*[\]】])/

/** Draws text, with a button for each number in it that cites a source. */
export function withCitations(text: string): VNodeChild {
  const pieces = text.split(mark)
  return pieces.length === 1
    ? text
    : pieces.map((piece, index) => (index % 2 ? h(CitationMark, { written: piece }) : piece))
}
