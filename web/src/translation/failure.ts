import { ApiError, errorText } from '@/api/problem'
import { t as chat } from '@/chat/text'
import { t } from './text'

/** Says why a translation failed. Where the provider is the cause, its own words follow. */
export function failureText(error: unknown): string {
  if (!(error instanceof ApiError)) return errorText(error)
  const known = t.find(`failure.${error.code}`) ?? chat.find(`failure.${error.code}`)
  if (!known) return errorText(error)
  return /^provider_(error|auth|quota)/.test(error.code) ? `${known} ${error.message}` : known
}
