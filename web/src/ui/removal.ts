import { computed, reactive } from 'vue'
import { toastError } from './toast'

/** Takes items off a list at once, and puts them back with a toast if the server refuses. */
export function useRemoval<Item extends { id: string }>(list: { items: Item[] }) {
  const removed = reactive(new Set<string>())
  const items = computed(() => list.items.filter(({ id }) => !removed.has(id)))

  async function remove(gone: Item[], request: Promise<unknown>) {
    for (const { id } of gone) removed.add(id)
    try {
      await request
    } catch (error) {
      for (const { id } of gone) removed.delete(id)
      toastError(error)
    }
  }

  return { items, remove }
}
