import { AppWindow, createLucideIcon, type LucideIcon } from '@lucide/vue'
import byInitial from 'virtual:lucide'

const aliases = new Map([
  ['chart', 'chart-line'],
  ['chat', 'message-square'],
  ['dashboard', 'layout-dashboard'],
  ['docs', 'book-open'],
  ['git', 'git-branch'],
  ['money', 'banknote'],
  ['people', 'users'],
  ['support', 'life-buoy'],
  ['tasks', 'list-checks'],
  ['wiki', 'book-open'],
])

async function find(name: string) {
  const icons = await byInitial[name.charAt(0)]?.().catch(() => undefined)
  const node = icons?.default.get(name)
  return node && createLucideIcon({ name, node })
}

/** The Lucide icon of a name or a short alias. A plain one stands in if there is none, or it can't be fetched. */
export async function namedIcon(name: string): Promise<LucideIcon> {
  return (await find(name)) ?? (await find(aliases.get(name) ?? '')) ?? AppWindow
}
