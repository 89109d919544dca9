import createClient from 'openapi-fetch'
import { ApiError, toApiError } from './problem'
import type { paths } from './schema.gen'

/** The typed client of the HTTP API. Pass its calls to `unwrap`. */
export const api = createClient<paths>({
  baseUrl: `${location.origin}/api/v1`,
  fetch: (request) =>
    fetch(request).catch((error: unknown) => {
      throw request.signal.aborted ? error : new ApiError(0, 'offline')
    }),
})

let sessionEnded: (() => void) | undefined

/** Names what to do when the server no longer knows the session. */
export function onSessionEnded(handler: () => void) {
  sessionEnded = handler
}

/** Gives a call's data, or throws an ApiError. */
export async function unwrap<T>(call: Promise<{ data?: T; error?: unknown; response: Response }>): Promise<T> {
  const { data, error, response } = await call
  if (response.ok) return data as T
  const failure = toApiError(response.status, error)
  if (failure.code === 'unauthenticated') sessionEnded?.()
  throw failure
}
