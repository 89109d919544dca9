import { defineStore } from 'pinia'
import { computed, ref, shallowReactive, shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import { everyPage } from '@/api/pages'
import type { Approval, Question, Review } from '@/api/types'
import { onEvent } from '@/events'

/** A tool call that waits for the user. */
export type CallItem = (Approval & { type: 'approval' }) | (Question & { type: 'question' })
/** Something that waits for the user. */
export type InboxItem = CallItem | (Review & { type: 'review' })

async function fetchOpen(): Promise<InboxItem[]> {
  const [approvals, questions, reviews] = await Promise.all([
    everyPage((query) => unwrap(api.GET('/approvals', { params: { query } }))),
    everyPage((query) => unwrap(api.GET('/questions', { params: { query } }))),
    everyPage((query) => unwrap(api.GET('/reviews', { params: { query } }))),
  ])
  return [
    ...approvals.map((approval) => ({ ...approval, type: 'approval' as const })),
    ...questions.map((question) => ({ ...question, type: 'question' as const })),
    ...reviews.map((review) => ({ ...review, type: 'review' as const })),
  ]
}

/** The user's open approvals, questions and reviews, oldest first, kept live by the event stream. */
export const useInbox = defineStore('inbox', () => {
  const known = shallowReactive(new Map<string, InboxItem>())
  /** Nothing opens twice, so an id in here outranks any list or message that still shows it as open. */
  const closed = shallowReactive(new Set<string>())
  const items = computed(() =>
    [...known.values()]
      .filter(({ id }) => !closed.has(id))
      .sort((a, b) => Date.parse(a.created_at) - Date.parse(b.created_at)),
  )
  const calls = computed(() => items.value.filter((item) => item.type !== 'review'))
  const loaded = ref(false)
  const error = shallowRef<unknown>()
  let latestLoad = 0

  function close(id: string) {
    closed.add(id)
    known.delete(id)
  }

  async function load() {
    const thisLoad = ++latestLoad
    // What opens while the lists are on their way may be missing from them, and stays.
    const before = [...known.keys()]
    error.value = undefined
    try {
      const open = await fetchOpen()
      if (thisLoad !== latestLoad) return
      for (const id of before) known.delete(id)
      for (const item of open) known.set(item.id, item)
      loaded.value = true
    } catch (failure) {
      if (thisLoad === latestLoad) error.value = failure
    }
  }

  onEvent('approval.opened', ({ approval }) => known.set(approval.id, { ...approval, type: 'approval' }))
  onEvent('question.opened', ({ question }) => known.set(question.id, { ...question, type: 'question' }))
  onEvent('review.opened', ({ review }) => known.set(review.id, { ...review, type: 'review' }))
  onEvent('review.closed', ({ id }) => close(id))
  onEvent('approval.closed', ({ id }) => close(id))
  onEvent('question.closed', ({ id }) => close(id))
  onEvent('conversation.deleted', ({ conversation_id }) => {
    for (const item of items.value)
      if (item.type !== 'review' && item.conversation_id === conversation_id) close(item.id)
  })
  onEvent('resync', () => void load())
  onEvent('ready', () => error.value && void load())
  void load()

  return { items, calls, closed, loaded, error, load, close }
})
