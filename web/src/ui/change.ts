import { toastError } from './toast'

/** Shows an item's new state at once and then the server's, or puts the old one back with a toast. */
export async function changeAtOnce<Item extends { id: string }>(
  list: { items: Item[] },
  item: Item,
  change: Partial<Item>,
  request: Promise<Partial<Item>>,
) {
  const show = (state: Item) => (list.items = list.items.map((other) => (other.id === item.id ? state : other)))
  show({ ...item, ...change })
  try {
    show({ ...item, ...(await request) })
  } catch (error) {
    show(item)
    toastError(error)
  }
}
