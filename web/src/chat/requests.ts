import { api, unwrap } from '@/api/client'
import type { PromptRequest, ToolChoice } from '@/api/types'
import type { Place } from '@/conversations/place'

/** The ids of a message and its reply. The client chooses them, so sending twice stores once. */
export interface TurnIds {
  id: string
  reply_id: string
}

interface Content {
  text: string
  file_ids?: string[]
}

/** How a reply is to be made. What is left out carries on from the last message. */
interface ReplySettings {
  model?: string
  tools?: ToolChoice
}

/** What a message can have besides its text. */
export interface Extras {
  assistant_id?: string
  prompt?: PromptRequest
  tools?: ToolChoice
}

/** A random UUID. `crypto.randomUUID` is missing on plain-http origins. */
export function newId(): string {
  const digits = crypto.getRandomValues(new Uint8Array(36))
  return 'xxxxxxxx-xxxx-4xxx-yxxx-xxxxxxxxxxxx'.replace(/[xy]/g, (kind, at: number) => {
    const digit = (digits[at] ?? 0) % 16
    return (kind === 'x' ? digit : 8 + (digit % 4)).toString(16)
  })
}

/** What a chat asks of the server. */
export function requestsFor(conversationId: string) {
  const path = { id: conversationId }
  const about = (messageId: string) => ({ path: { ...path, message_id: messageId } })
  return {
    create: (place: Place) => unwrap(api.POST('/conversations', { body: { ...path, ...place } })),
    page: (cursor?: string, limit?: number) =>
      unwrap(api.GET('/conversations/{id}/messages', { params: { path, query: { cursor, limit } } })),
    send: (body: TurnIds & ReplySettings & Extras & Content) =>
      unwrap(api.POST('/conversations/{id}/messages', { params: { path }, body })),
    edit: (messageId: string, body: TurnIds & ReplySettings & Content) =>
      unwrap(api.POST('/conversations/{id}/messages/{message_id}/edit', { params: about(messageId), body })),
    regenerate: (messageId: string, body: ReplySettings & { reply_id: string }) =>
      unwrap(api.POST('/conversations/{id}/messages/{message_id}/regenerate', { params: about(messageId), body })),
    setLeaf: (messageId: string) =>
      unwrap(api.PATCH('/conversations/{id}', { params: { path }, body: { leaf_id: messageId } })),
    show: (messageId: string) =>
      unwrap(api.PATCH('/conversations/{id}', { params: { path }, body: { show_id: messageId } })),
    stop: () => unwrap(api.POST('/conversations/{id}/stop', { params: { path } })),
  }
}
