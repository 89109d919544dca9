// Fixtures for the tests of events and chat.
import type { Approval, Message, Part, ToolCall } from '@/api/types'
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

/** A part with a call that went well, unless `fields` say otherwise. */
export function callPart(fields: Partial<ToolCall> = {}): Part {
  return {
    type: 'tool_call',
    text: '',
    call: { id: 'call', service: 'notes', tool: 'read', reason: '', status: 'done', ...fields },
  }
}

/** An open approval in conversation "c", unless `fields` say otherwise. */
export function approval(id: string, fields: Partial<Approval> = {}): Approval {
  return {
    id,
    call_id: 'call',
    conversation_id: 'c',
    conversation_title: 'Notes',
    run_id: null,
    worker_id: null,
    origin: 'assistant',
    client: '',
    service: 'notes',
    tool: 'write',
    arguments: {},
    arguments_text: '{}',
    risk: 'mutating',
    reason: '',
    price: null,
    cause: 'risk',
    can_remember: true,
    created_at: '2026-01-01T00:00:00Z',
    expires_at: '2026-01-08T00:00:00Z',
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
