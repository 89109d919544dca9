// What a user approves must be what they see, so characters that hide, or reorder their neighbours, are spelled out.

/** Controls, formatting marks, blanks that pass for a space, and code points without a glyph. */
const UNSEEN = String.raw`(?![ \n\t])[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}\u2800]`
/** The one selector and joiner with which an emoji is put together. */
const OF_EMOJI = String.raw`(?<=\p{Extended_Pictographic})\ufe0f|(?<=\p{Extended_Pictographic}[\ufe0f\p{Emoji_Modifier}]?)\u200d(?=\p{Extended_Pictographic})`
const hidden = new RegExp(`((?:(?!${OF_EMOJI})${UNSEEN}){1,1000})`, 'gu')

/** Further hidden characters are spelled out without a mark, as each mark is an element. */
const MOST_MARKS = 500

/** As JSON would write them, so arguments still mean the same. */
const escaped = (run: string) => run.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)

/** A text with its hidden characters spelled out. */
export function visible(text: string): string {
  return text.replace(hidden, escaped)
}

/** The same in pieces, of which every second one spells out hidden characters. */
export function visiblePieces(text: string): string[] {
  const pieces = text.split(hidden).map((piece, index) => (index % 2 ? escaped(piece) : piece))
  const rest = pieces.splice(2 * MOST_MARKS)
  return rest.length ? [...pieces, rest.join('')] : pieces
}
