import { onScopeDispose } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Translation } from '@/api/types'
import { useRemoval } from '@/ui/removal'
import { toastError } from '@/ui/toast'
import type { Job } from './useJob'

const POLL_MS = 1000

const byId = (id: string) => ({ params: { path: { id } } })

/** The user's whole documents, of which the running ones are asked for their progress. */
export function useDocuments() {
  const list = usePages((cursor) => unwrap(api.GET('/translations', { params: { query: { cursor, limit: 20 } } })))
  const { items, remove } = useRemoval(list)
  let changes = 0
  let isPolling = false

  function replace(document: Translation) {
    list.items = list.items.map((shown) => (shown.id === document.id ? document : shown))
  }

  async function poll() {
    if (isPolling || document.hidden) return
    isPolling = true
    const before = changes
    const running = items.value.filter(({ status }) => status === 'running')
    const answers = await Promise.allSettled(running.map(({ id }) => unwrap(api.GET('/translations/{id}', byId(id)))))
    // An answer may be older than what the user has done since.
    for (const answer of answers) if (answer.status === 'fulfilled' && changes === before) replace(answer.value)
    isPolling = false
  }

  async function change(request: Promise<Translation>) {
    await request.then(replace, toastError)
    changes++
  }

  const reload = () => void list.reload()
  const timer = setInterval(poll, POLL_MS)
  window.addEventListener('focus', reload)
  onScopeDispose(() => {
    clearInterval(timer)
    window.removeEventListener('focus', reload)
  })

  return {
    list,
    items,
    async start(job: Job, name: string, text: string) {
      await unwrap(api.POST('/translations', { body: { ...job, name, text } }))
      await list.reload()
    },
    stop: (id: string) => change(unwrap(api.POST('/translations/{id}/stop', byId(id)))),
    resume: (id: string, model?: string) =>
      change(unwrap(api.POST('/translations/{id}/resume', { ...byId(id), body: { model } }))),
    remove: (gone: Translation) => remove([gone], unwrap(api.DELETE('/translations/{id}', byId(gone.id)))),
  }
}
