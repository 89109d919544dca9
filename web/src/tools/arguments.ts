/** More arguments than this read better as JSON. */
const MOST_ROWS = 50
/** A text that only its quotes tell from nothing, a number, a keyword, a quoted text, or the same without blanks around it. */
const NEEDS_QUOTES = /^$|^\s|[ \t]$|^(?:-?\d+(?:\.\d+)?|true|false|null|".*")$/

export interface Argument {
  name: string
  value: string
}

/**
 * Splits the server's indented JSON into its members, with texts as they read, or gives undefined if it is no object.
 * Other values stay as they were written, since parsing would round a long number.
 */
export function toArguments(json: string): Argument[] | undefined {
  if (!json.startsWith('{\n  "') || !isJson(json)) return undefined
  const members = json
    .trimEnd()
    .slice('{\n  '.length, -'\n}'.length)
    .split(/,\n {2}(?=")/)
  if (members.length > MOST_ROWS) return undefined
  return members.map((member) => {
    const name = /^"(?:[^"\\]|\\.)*"/.exec(member)?.[0] ?? ''
    return { name: readable(name), value: readable(member.slice(name.length + ': '.length)) }
  })
}

function readable(json: string): string {
  if (!json.startsWith('"')) return json.replaceAll('\n  ', '\n')
  const text = JSON.parse(json) as string
  return NEEDS_QUOTES.test(text) ? `"${text}"` : text
}

function isJson(text: string): boolean {
  try {
    JSON.parse(text)
    return true
  } catch {
    return false
  }
}
