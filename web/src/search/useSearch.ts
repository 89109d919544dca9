import { onWatcherCleanup, shallowReactive, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { SearchHit, SearchResults } from '@/api/types'

export type HitType = SearchHit['type']

export const hitTypes = ['project', 'assistant', 'conversation', 'message'] as const satisfies HitType[]

/** Long enough to skip the keys of a quick typist, and too short to notice. */
const PAUSE_MS = 80
/** How many hits of each type show while no type is chosen. */
const OVERVIEW = 5
const PAGE = 40

/** The results for a query as it changes. The last ones stay until the next are there, so the list does not flicker. */
export function useSearch(text: () => string, type: () => HitType | undefined) {
  let running: AbortController | undefined

  async function load(cursor?: string) {
    running?.abort()
    const { signal } = (running = new AbortController())
    const query = { q: text(), type: type(), per_type: type() ? undefined : OVERVIEW, limit: PAGE, cursor }
    Object.assign(search, { isBusy: true, error: undefined })
    try {
      const page = await unwrap(api.GET('/search', { params: { query }, signal }))
      if (signal.aborted) return
      // A message that was written in between moves the later ones down a place.
      const before = cursor ? (search.results?.items ?? []) : []
      const added = page.items.filter((hit) => !before.some(({ id }) => id === hit.id))
      Object.assign(search, { results: { ...page, items: [...before, ...added] }, isBusy: false })
    } catch (error) {
      if (!signal.aborted) Object.assign(search, { error, results: undefined, isBusy: false })
    }
  }

  const search = shallowReactive({
    results: undefined as SearchResults | undefined,
    isBusy: false,
    error: undefined as unknown,
    retry: () => load(),
    more: (): Promise<void> => load(search.results?.next_cursor ?? undefined),
  })

  watch([text, type], ([typed]) => {
    search.isBusy = typed !== ''
    if (!typed) return void Object.assign(search, { results: undefined, error: undefined })
    const pause = setTimeout(load, PAUSE_MS)
    onWatcherCleanup(() => {
      clearTimeout(pause)
      running?.abort()
    })
  })
  return search
}
