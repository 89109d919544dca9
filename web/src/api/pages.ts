import { shallowReactive } from 'vue'

export interface Page<Item> {
  items: Item[]
  next_cursor: string | null
}

/** A list that loads a page at a time. `reload` starts over, and drops the answers to earlier requests. */
export function usePages<Item>(fetchPage: (cursor?: string) => Promise<Page<Item>>) {
  let latest = 0

  async function load(cursor?: string) {
    const request = ++latest
    Object.assign(list, { busy: true, error: undefined })
    try {
      const page = await fetchPage(cursor)
      if (request !== latest) return
      list.items = cursor ? [...list.items, ...page.items] : page.items
      Object.assign(list, { cursor: page.next_cursor ?? undefined, loaded: true, busy: false })
    } catch (error) {
      if (request === latest) Object.assign(list, { error, busy: false, retry: () => load(cursor) })
    }
  }

  const list = shallowReactive({
    items: [] as Item[],
    /** Set while there are more pages. */
    cursor: undefined as string | undefined,
    loaded: false,
    busy: false,
    error: undefined as unknown,
    reload: () => load(),
    retry: () => load(),
    more: (): Promise<void> => load(list.cursor),
  })
  void load()
  return list
}

/** All the items of a list that is short enough to hold whole. */
export async function everyPage<Item>(fetchPage: (query: { limit: number; cursor?: string }) => Promise<Page<Item>>) {
  const items: Item[] = []
  let cursor: string | undefined
  do {
    const page = await fetchPage({ limit: 200, cursor })
    items.push(...page.items)
    cursor = page.next_cursor ?? undefined
  } while (cursor)
  return items
}
