// What a page sends is untrusted: it is read through these, and never by its claimed type.

/** The JSON-RPC error codes that the host answers with. */
export const CODES = { refused: -32000, unknownMethod: -32601, badParams: -32602 }

/** An answer that the page gets as a JSON-RPC error, in these words. */
export class PageError extends Error {
  constructor(
    message: string,
    readonly code = CODES.refused,
  ) {
    super(message)
  }
}

export type Fields = Record<string, unknown>
export type DisplayMode = 'inline' | 'fullscreen'

/** Answers a request or a notification. `acted` says that the user had just acted on the page when it was sent. */
export type Method = (params: unknown, acted: boolean) => unknown

export function fieldsOf(value: unknown): Fields {
  return typeof value === 'object' && value !== null && !Array.isArray(value) ? (value as Fields) : {}
}

export function textIn(fields: unknown, name: string): string {
  const value = fieldsOf(fields)[name]
  if (typeof value === 'string' && value.trim()) return value
  throw new PageError(`${name} must be text.`, CODES.badParams)
}

/** The text among content blocks. The specification shows both a list and a single block. */
export function textOfContent(content: unknown): string {
  return [content]
    .flat()
    .map(fieldsOf)
    .flatMap(({ type, text }) => (type === 'text' && typeof text === 'string' ? [text] : []))
    .join('\n\n')
}
