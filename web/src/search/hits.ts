import type { SearchHit } from '@/api/types'

/** Where a hit leads. */
export function pathOf({ type, id, conversation_id }: SearchHit): string {
  return {
    project: `/projects/${id}`,
    assistant: `/assistants/${id}`,
    conversation: `/c/${id}`,
    message: `/c/${conversation_id}?message=${id}`,
  }[type]
}

/** A chat as a hit, to offer before anything is typed. */
export function asHit({ id, title, updated_at }: { id: string; title: string; updated_at: string }): SearchHit {
  return { type: 'conversation', id, title, snippet: '', title_highlights: [], snippet_highlights: [], at: updated_at }
}
