/** Made by lucide.plugin.ts: for each initial, the shapes of the icons whose names begin with it. */
declare module 'virtual:lucide' {
  import type { LucideIconNode } from '@lucide/vue'

  const byInitial: Record<string, () => Promise<{ default: Map<string, LucideIconNode[]> }>>
  export default byInitial
}
