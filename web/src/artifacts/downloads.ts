import { api, unwrap } from '@/api/client'
import type { Artifact, ArtifactVersion } from '@/api/types'
import { drawDiagram } from '@/markdown/diagram'
import type { MenuItem } from '@/ui/menu'
import { saveFile } from '@/ui/saveFile'
import { toast, toastError } from '@/ui/toast'
import { t } from './text'

/** The files that a version can be saved as. */
export function downloadItems({ id, name, kind }: Artifact, version: ArtifactVersion): MenuItem[] {
  const fromServer = (format?: 'xlsx' | 'csv') => () => {
    const params = { path: { id, number: version.number }, query: { format } }
    return unwrap(api.GET('/artifacts/{id}/versions/{number}/download', { params, parseAs: 'blob' }))
  }
  async function picture() {
    const drawn = await drawDiagram({ source: version.content, isDark: false })
    return drawn && 'url' in drawn ? decodeURIComponent(drawn.url.slice(drawn.url.indexOf(',') + 1)) : undefined
  }
  async function standalonePage() {
    const [{ pageDocument }, state] = await Promise.all([
      import('./kinds/document'),
      unwrap(api.GET('/artifacts/{id}/state', { params: { path: { id } } })),
    ])
    return pageDocument(version, state, { standalone: true })
  }
  const item = (
    extension: 'md' | 'xlsx' | 'csv' | 'svg' | 'mmd' | 'html',
    make: () => Promise<BlobPart | undefined>,
  ) => ({
    label: t(`file.${extension}`),
    select: () =>
      make().then(
        (content) => (content ? saveFile(`${name}.${extension}`, content) : toast(t('diagramFailed'), 'danger')),
        toastError,
      ),
  })
  return {
    markdown: [item('md', fromServer())],
    spreadsheet: [item('xlsx', fromServer('xlsx')), item('csv', fromServer('csv'))],
    mermaid: [item('svg', picture), item('mmd', fromServer())],
    html: [item('html', standalonePage)],
  }[kind]
}
