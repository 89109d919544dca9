import { readdir } from 'node:fs/promises'
import type { LucideIconData } from '@lucide/vue'
import type { Plugin } from 'vite'

const moduleId = 'virtual:lucide'
const folder = new URL('./node_modules/@lucide/vue/dist/esm/icons/', import.meta.url)
const initials = [...'abcdefghijklmnopqrstuvwxyz']

async function readIcons() {
  const files = (await readdir(folder)).filter((file) => file.endsWith('.mjs') && file !== 'index.mjs')
  const modules = await Promise.all(
    files.map((file) => import(new URL(file, folder).href) as Promise<{ __iconData?: LucideIconData }>),
  )
  return modules.flatMap(({ __iconData: icon }) =>
    icon ? [icon.name ?? '', ...(icon.aliases ?? [])].map((name) => [name, icon.node] as const) : [],
  )
}

/** Offers every Lucide icon by name, in one lazy chunk for each initial, since the operator may choose any. */
export function lucideByName(): Plugin {
  let icons: ReturnType<typeof readIcons> | undefined
  return {
    name: 'lucide-by-name',
    resolveId: (id) => (id.startsWith(moduleId) ? `\0${id}` : undefined),
    async load(id) {
      if (id === `\0${moduleId}`) {
        return `export default {${initials.map((initial) => `${initial}: () => import('${moduleId}-${initial}')`).join()}}`
      }
      if (!id.startsWith(`\0${moduleId}-`)) return
      const named = (await (icons ??= readIcons())).filter(([name]) => name.startsWith(id.slice(-1)))
      // Vue needs no keys on shapes that never change, and they would be a fifth of the size.
      const json = JSON.stringify(named, (key, value: unknown) => (key === 'key' ? undefined : value))
      return `export default new Map(${json})`
    },
  }
}
