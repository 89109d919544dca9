import { AppWindow, FileText, Table2, Workflow } from '@lucide/vue'
import type { Artifact } from '@/api/types'
import type { MenuItem } from '@/ui/menu'

export const kindIcons = { markdown: FileText, spreadsheet: Table2, mermaid: Workflow, html: AppWindow }

/** A menu with an item for each artifact. Two with one title are told apart by their names. */
export function artifactItems(all: Artifact[], select: (artifact: Artifact) => void): MenuItem[] {
  return all.map((artifact) => ({
    label: all.some(({ id, title }) => id !== artifact.id && title === artifact.title)
      ? `${artifact.title} (${artifact.name})`
      : artifact.title,
    icon: kindIcons[artifact.kind],
    select: () => select(artifact),
  }))
}
