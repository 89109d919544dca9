import { computed, ref, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import { t } from './text'

/** How many rows are drawn at once. A service may have thousands of tools. */
const ROWS = 100

/** These lists come whole. */
const whole = <Item>(list: Promise<{ items: Item[] }>) => list.then(({ items }) => ({ items, next_cursor: null }))

/** Every user has the service chat, which the server describes in English, for models. */
export const useServices = () =>
  usePages(async () => {
    const page = await whole(unwrap(api.GET('/services')))
    for (const service of page.items) if (service.id === 'chat') service.description = t('chatService')
    return page
  })

export const useBuiltins = (agent?: 'pipeline') =>
  usePages(() => whole(unwrap(api.GET('/builtin-tools', { params: { query: { agent } } }))))

export const useServiceTools = (id: string) =>
  usePages(() => whole(unwrap(api.GET('/services/{id}/tools', { params: { path: { id } } }))))

/** Narrows a list to the items that hold every word of `query`. Those that hold them in their name come first. */
export function useSearch<Item extends { name: string; description: string }>(items: () => Item[]) {
  const query = ref('')
  const limit = ref(ROWS)
  watch(query, () => (limit.value = ROWS))

  const matches = computed(() => {
    const words = query.value.toLowerCase().split(/\s+/)
    const holds = (text: string) => words.every((word) => text.toLowerCase().includes(word))
    const found = items().filter(({ name, description }) => holds(`${name} ${description}`))
    return found.sort((a, b) => Number(holds(b.name)) - Number(holds(a.name)))
  })

  return {
    query,
    shown: computed(() => matches.value.slice(0, limit.value)),
    hasMore: computed(() => matches.value.length > limit.value),
    showMore: () => (limit.value += ROWS),
  }
}
