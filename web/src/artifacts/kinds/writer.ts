import type { Values } from '../runtime/boot'

/**
 * Sends a page's changes one request at a time, in order. Those made meanwhile, as in typing, go together in the next.
 * So however fast a page writes, it makes at most one request for each `pause`.
 */
export function batching<Result>(send: (changes: Values) => Promise<Result>, pause: () => Promise<unknown>) {
  let free: Promise<unknown> = Promise.resolve()
  let next: { changes: Map<string, unknown>; sent: Promise<Result> } | undefined

  return (changes: Values): Promise<Result> => {
    if (!next) {
      const batch = new Map<string, unknown>()
      const sent = free.then(() => {
        next = undefined
        return send(Object.fromEntries(batch))
      })
      free = sent.then(pause, pause)
      next = { changes: batch, sent }
    }
    for (const [key, value] of Object.entries(changes)) next.changes.set(key, value)
    return next.sent
  }
}
