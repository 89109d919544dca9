import { t } from './text'

/** A request that failed. `code` is the server's stable name for the cause, or "offline" if no server answered. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    detail = '',
  ) {
    super(detail)
  }
}

/** Reads an RFC 9457 problem. Any other body comes from a proxy in between, and only its status counts. */
export function toApiError(status: number, body: unknown): ApiError {
  if (typeof body === 'object' && body !== null && 'code' in body && 'detail' in body) {
    return new ApiError(status, String(body.code), String(body.detail))
  }
  if (status === 413) return new ApiError(status, 'too_large')
  return new ApiError(status, [502, 503, 504].includes(status) ? 'offline' : 'internal')
}

/** Says what went wrong in the user's language, or in the server's words where its code has no translation. */
export function errorText(error: unknown): string {
  return (error instanceof ApiError && (t.find(error.code) ?? error.message)) || t('internal')
}
