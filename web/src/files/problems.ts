import { ApiError, errorText } from '@/api/problem'
import { t } from './text'
import type messages from './text/en.json'

/** Why some or all of a file can't be read. */
interface Flaw {
  code: string
  message: string
  pages?: string
}

/** Says what is wrong with a file in the user's language, or in the server's words where its code has no translation. */
export function flawText({ code, message, pages = '' }: Flaw): string {
  const isMissingPages = !pages && /^pdf_(scanned|pages_)/.test(code)
  if (isMissingPages || !t.find(`problem.${code}`)) return message
  return t(`problem.${code as keyof typeof messages.problem}`, { pages, count: /^\d+$/.test(pages) ? 1 : 2 })
}

/** Says why a file was refused, or could not be sent or read. */
export function fileProblem(error: unknown): string {
  return error instanceof ApiError ? flawText({ code: error.code, message: errorText(error) }) : errorText(error)
}
