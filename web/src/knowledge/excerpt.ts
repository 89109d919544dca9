import type { Passage } from '@/api/types'

export interface Piece {
  position: number
  text: string
  isMarked: boolean
}

/** A document's text by page, with no overlap shown twice, and with all of one passage as a marked piece. */
export function toPages(passages: Passage[], marked?: number) {
  const pages: { number: number; pieces: Piece[] }[] = []
  for (const [index, { position, page, repeated, text }] of passages.entries()) {
    const isMarked = position === marked
    const last = pages.at(-1)
    const pieces = last?.number === page ? last.pieces : []
    if (!pieces.length) pages.push({ number: page, pieces })
    const before = pieces.at(-1)
    if (isMarked && before && repeated) before.text = before.text.slice(0, -repeated.length)
    pieces.push({ position, isMarked, text: isMarked || index === 0 ? repeated + text : text })
  }
  return pages
}
