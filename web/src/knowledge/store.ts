import { defineStore } from 'pinia'
import { computed, shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { everyPage, usePages } from '@/api/pages'
import type { KnowledgeBase } from '@/api/types'
import { onKnowledgeChange } from './live'

export const at = (id: string) => ({ params: { path: { id } } })

/** All of the user's knowledge bases, loaded when first used and kept live by the event stream. */
export const useBases = defineStore('knowledge', () => {
  const list = usePages(async () => ({
    items: await everyPage((query) => unwrap(api.GET('/knowledge-bases', { params: { query } }))),
    next_cursor: null,
  }))
  const byId = computed(() => new Map(list.items.map((base) => [base.id, base])))
  onKnowledgeChange(list.reload)

  /** Shows what the server has just answered. The reload outdates any list that was on its way before. */
  function show(items: KnowledgeBase[]) {
    list.items = items
    void list.reload()
  }

  async function create(name: string) {
    const base = await unwrap(api.POST('/knowledge-bases', { body: { name } }))
    show([base, ...list.items.filter(({ id }) => id !== base.id)])
    return base
  }

  async function rename(id: string, name: string) {
    const renamed = await unwrap(api.PATCH('/knowledge-bases/{id}', { ...at(id), body: { name } }))
    show(list.items.map((base) => (base.id === id ? renamed : base)))
  }

  async function remove(id: string) {
    await unwrap(api.DELETE('/knowledge-bases/{id}', at(id)))
    show(list.items.filter((base) => base.id !== id))
  }

  return { list, byId, create, rename, remove }
})

/** The id of a project's base: null if it has none, and undefined until that is known. */
export function useProjectBase(projectId: () => string | undefined) {
  const baseId = shallowRef<string | null>()
  const error = shallowRef<unknown>()
  let latest = 0

  async function reload() {
    const [request, id] = [++latest, projectId()]
    try {
      const found = id ? (await unwrap(api.GET('/projects/{id}/knowledge', at(id)))).knowledge_base_id : null
      if (request === latest) [baseId.value, error.value] = [found, undefined]
    } catch (failure) {
      if (request === latest) error.value = failure
    }
  }

  watch(projectId, reload, { immediate: true })
  onKnowledgeChange(reload, projectId)
  return { baseId, error, reload }
}
