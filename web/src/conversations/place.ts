import type { Conversation } from '@/api/types'

/** Where a chat is in the workspace. */
export type Place = Pick<Conversation, 'project_id' | 'assistant_id'>

/** A project's chats live under its address. */
export function pathOf(chat: Place & { id: string }): string {
  return `${chat.project_id ? `/projects/${chat.project_id}` : ''}/c/${chat.id}`
}
