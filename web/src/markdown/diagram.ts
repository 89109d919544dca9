import mermaid, { type MermaidConfig } from 'mermaid'

const MAX_SOURCE_LENGTH = 20_000
const MAX_EDGES = 300

/** A drawn diagram, as an image: whatever is in it can't run, fetch, or style the page. */
export interface Diagram {
  url: string
  width: number
  height: number
}

let queue: Promise<unknown> = Promise.resolve()
let nextId = 0

/** Draws Mermaid source, and rejects what is invalid or too large. */
export function drawDiagram(source: string, isDark: boolean): Promise<Diagram> {
  // Mermaid's configuration is global, so diagrams take turns.
  const drawing = queue.then(() => draw(source, isDark))
  queue = drawing.catch(() => undefined)
  return drawing
}

async function draw(source: string, isDark: boolean): Promise<Diagram> {
  if (source.length > MAX_SOURCE_LENGTH) throw new Error('the diagram is too long')
  // Mermaid measures a diagram in the page, where these would be requested before the policy refuses them.
  if (/<img|\bimg["']?\s*:|\burl\(|image-set\(/i.test(source)) throw new Error('the diagram refers to an image')
  mermaid.initialize(configuration(isDark))
  const { svg } = await mermaid.render(`diagram-${String(nextId++)}`, source)

  // Mermaid writes HTML, and an image must be well-formed XML with a size of its own.
  const root = new DOMParser().parseFromString(svg, 'text/html').querySelector('svg')
  if (!root) throw new Error('the diagram is empty')
  const { width, height } = root.viewBox.baseVal
  root.setAttribute('width', String(width))
  root.setAttribute('height', String(height))
  return { url: `data:image/svg+xml,${encodeURIComponent(new XMLSerializer().serializeToString(root))}`, width, height }
}

function configuration(isDark: boolean): MermaidConfig {
  const fixed: MermaidConfig = {
    startOnLoad: false,
    securityLevel: 'strict',
    suppressErrorRendering: true,
    htmlLabels: false,
    maxEdges: MAX_EDGES,
    maxTextSize: MAX_SOURCE_LENGTH,
    theme: isDark ? 'dark' : 'neutral',
    themeCSS: '',
    fontFamily: 'system-ui, sans-serif',
  }
  // `secure` names the keys that a diagram's own directives may not change.
  return { ...fixed, secure: ['secure', 'dompurifyConfig', 'altFontFamily', 'themeVariables', ...Object.keys(fixed)] }
}
