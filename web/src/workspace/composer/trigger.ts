/** A sign that opens a palette, and the word after it. `start` and `end` enclose both. */
export interface Trigger {
  sign: '/' | '@'
  query: string
  start: number
  end: number
}

/** No name or shortcut is longer. */
const LONGEST = 100

/** A slash counts at the start of the text, and an at sign at the start of a word, so paths and addresses are left alone. */
export function triggerAt(text: string, caret: number): Trigger | undefined {
  const from = Math.max(0, caret - LONGEST)
  const word = /(?:^|\s)([/@])([^\s/@]*)$/.exec(text.slice(from, caret))
  if (!word) return undefined
  const [, sign, query = ''] = word
  const start = caret - query.length - 1
  const before = text.slice(0, start)
  if (sign === '@') return /\S/.test(before.slice(-1)) ? undefined : { sign, query, start, end: caret }
  return before.trim() ? undefined : { sign: '/', query, start, end: caret }
}

/** The text once the trigger has done its work. */
export function without(text: string, { start, end }: Trigger): string {
  return text.slice(0, start) + text.slice(end).replace(/^ /, '')
}
