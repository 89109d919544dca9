import type { InboxItem } from './store'

/** The path of the run or the chat that an item belongs to, if it has one. */
export function placeOf(item: InboxItem): string | undefined {
  if (item.type === 'review' || item.run_id) return `/workflows/sheets/runs/${item.run_id}`
  return item.conversation_id ? `/c/${item.conversation_id}` : undefined
}
