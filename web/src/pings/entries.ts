import type { Message, Ping, PingReply } from '@/api/types'

/** One thing that happened to a ping. */
export type Entry = { key: string; at: string; ping: Ping } & (
  { type: 'called' | 'closed' } | { type: 'reply'; reply: PingReply }
)

export function entriesOf(ping: Ping): Entry[] {
  return [
    { type: 'called', key: ping.id, at: ping.created_at, ping },
    ...ping.replies.map((reply) => ({ type: 'reply' as const, key: reply.id, at: reply.created_at, ping, reply })),
    ...(ping.closed_at ? [{ type: 'closed' as const, key: `${ping.id}/closed`, at: ping.closed_at, ping }] : []),
  ]
}

/**
 * Puts each entry after the last message that came before it, so that it shows on every branch.
 * One from before all of them is left for an older page, or follows the first message if there is no such page.
 */
export function placeAmong(messages: Message[], entries: Entry[]): Map<string, Entry[]> {
  const placed = new Map<string, Entry[]>()
  const root = messages.find((message, index) => index === 0 && !message.parent_id)
  for (const entry of entries) {
    const at = Date.parse(entry.at)
    const before = messages.findLast((message) => Date.parse(message.created_at) <= at) ?? root
    if (before) placed.set(before.id, [...(placed.get(before.id) ?? []), entry])
  }
  return placed
}
