// Fixtures for the tests of events and chat.
import type { Message } from '@/api/types'
import type { Delta } from './types'

/** A finished user message of conversation "c", unless `fields` say otherwise. */
export function message(id: string, parentId: string | null, fields: Partial<Message> = {}): Message {
  return {
    id,
    conversation_id: 'c',
    parent_id: parentId,
    role: 'user',
    status: 'done',
    attempt: 1,
    revision: 1,
    parts: [{ type: 'text', text: id }],
    model: null,
    sibling_ids: [id],
    error: null,
    usage: null,
    created_at: '2026-01-01T00:00:00Z',
    ...fields,
  }
}

/** A piece of the first part of reply "r", unless `fields` say otherwise. */
export function delta(offset: number, text: string, fields: Partial<Delta> = {}): Delta {
  return { conversation_id: 'c', message_id: 'r', attempt: 1, part: 0, type: 'text', offset, text, ...fields }
}

/** Returns a function that gives whole numbers below its argument, the same ones for the same seed. */
export function seeded(seed: number): (below: number) => number {
  let state = seed
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * below)
  }
}
