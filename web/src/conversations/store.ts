import { defineStore } from 'pinia'
import { computed, ref, shallowReactive, shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { Conversation } from '@/api/types'
import { onEvent } from '@/events'
import { toastError } from '@/ui/toast'

const recentCount = 20

const activity = (conversation: Conversation) => Date.parse(conversation.updated_at)
const isGone = (error: unknown) => error instanceof ApiError && error.status === 404

/** Every conversation that this tab has seen, kept live by the event stream. */
export const useConversations = defineStore('conversations', () => {
  const byId = shallowReactive(new Map<string, Conversation>())
  const recent = computed(() => [...byId.values()].sort((a, b) => activity(b) - activity(a)).slice(0, recentCount))
  const loaded = ref(false)
  const error = shallowRef<unknown>()

  // An answer to a request is older than any change that arrived while it was under way, and must not undo it.
  let clock = 0
  const changedAt = new Map<string, number>()

  function put(conversation: Conversation) {
    changedAt.set(conversation.id, ++clock)
    byId.set(conversation.id, conversation)
  }

  function forget(id: string) {
    changedAt.set(id, ++clock)
    byId.delete(id)
  }

  function putFetched(conversation: Conversation, askedAt: number) {
    if ((changedAt.get(conversation.id) ?? 0) <= askedAt) byId.set(conversation.id, conversation)
  }

  /** Fetches one conversation into `byId`. Throws an ApiError with status 404 if there is none. */
  async function load(id: string): Promise<Conversation> {
    const askedAt = clock
    try {
      const conversation = await unwrap(api.GET('/conversations/{id}', { params: { path: { id } } }))
      putFetched(conversation, askedAt)
      return byId.get(id) ?? conversation
    } catch (failure) {
      if (isGone(failure) && (changedAt.get(id) ?? 0) <= askedAt) forget(id)
      throw failure
    }
  }

  /** Fetches a page of conversations into `byId`, newest activity first. */
  async function list(query: { limit: number; cursor?: string; q?: string }) {
    const askedAt = clock
    const page = await unwrap(api.GET('/conversations', { params: { query } }))
    for (const conversation of page.items) putFetched(conversation, askedAt)
    return page
  }

  async function loadRecent() {
    error.value = undefined
    try {
      const { items } = await list({ limit: recentCount })
      loaded.value = true
      // One that the server left out is new, or was deleted while this tab was not listening.
      const unlisted = recent.value.filter(({ id }) => !items.some((item) => item.id === id))
      await Promise.allSettled(unlisted.map(({ id }) => load(id)))
    } catch (failure) {
      error.value = failure
    }
  }

  function amend(id: string, fields: Partial<Conversation>) {
    const current = byId.get(id)
    if (current) put({ ...current, ...fields })
  }

  async function change<Field extends 'title' | 'unread'>(id: string, field: Field, value: Conversation[Field]) {
    const before = byId.get(id)
    if (!before || before[field] === value) return
    amend(id, { [field]: value })
    try {
      await unwrap(api.PATCH('/conversations/{id}', { params: { path: { id } }, body: { [field]: value } }))
    } catch (failure) {
      amend(id, { [field]: before[field] })
      throw failure
    }
  }

  const rename = (id: string, title: string) => change(id, 'title', title).catch(toastError)

  // Nobody asked for this, so a failure leaves the mark in place and says nothing.
  const markRead = (id: string) => change(id, 'unread', false).catch(() => undefined)

  async function remove(id: string) {
    const before = byId.get(id)
    forget(id)
    try {
      await unwrap(api.DELETE('/conversations/{id}', { params: { path: { id } } }))
    } catch (failure) {
      if (isGone(failure)) return
      if (before) put(before)
      toastError(failure)
    }
  }

  onEvent('conversation.updated', ({ conversation }) => put(conversation))
  onEvent('conversation.deleted', ({ conversation_id }) => {
    forget(conversation_id)
    void loadRecent()
  })
  onEvent('resync', () => void loadRecent())

  return { byId, recent, loaded, error, put, load, list, loadRecent, rename, markRead, remove }
})
