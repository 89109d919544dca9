import mermaid from 'mermaid'
import type { Diagram, DiagramJob } from './diagram'
import { serveJobs } from './jobs'

const MAX_SOURCE_LENGTH = 20_000
const MAX_EDGES = 300

serveJobs(async ({ source, isDark }: DiagramJob): Promise<Diagram> => {
  mermaid.initialize({
    // One level above "strict": it also removes links and images that lead to other hosts.
    securityLevel: 'stricter',
    maxTextSize: MAX_SOURCE_LENGTH,
    maxEdges: MAX_EDGES,
    theme: isDark ? 'dark' : 'neutral',
  })
  const { svg, width, height } = await mermaid.render('diagram', source)
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height }
})
