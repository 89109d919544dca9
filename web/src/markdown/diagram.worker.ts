import mermaid from 'mermaid'
import type { Diagram, DiagramJob } from './diagram'
import { serveJobs } from './jobs'

const MAX_SOURCE_LENGTH = 20_000
const MAX_EDGES = 300

/** Boxes take the accent colour. An image can't see the page's design tokens, so their values are repeated here. */
function colours(isDark: boolean) {
  const [fill, border] = isDark ? ['#16302c', '#4cc4b0'] : ['#e8f5f2', '#0f7b6c']
  return { mainBkg: fill, nodeBorder: border, actorBkg: fill, actorBorder: border, actorLineColor: '#a1a19b' }
}

async function draw({ source, isDark }: DiagramJob): Promise<Diagram> {
  mermaid.initialize({
    // One level above "strict": it also removes links and images that lead to other hosts.
    securityLevel: 'stricter',
    maxTextSize: MAX_SOURCE_LENGTH,
    maxEdges: MAX_EDGES,
    theme: isDark ? 'dark' : 'default',
    themeVariables: colours(isDark),
  })
  const { svg, width, height } = await mermaid.render('diagram', source)
  return { url: `data:image/svg+xml,${encodeURIComponent(svg)}`, width, height }
}

serveJobs((job: DiagramJob) => draw(job).catch((error: unknown) => ({ error: String(error) })))
