import katex from 'katex'
import 'katex/dist/katex.min.css'

const MAX_FORMULA_LENGTH = 10_000
/** How long formulas may hold the page before it gets to draw and listen again. */
const SLICE_MS = 8

const queue = new Map<HTMLElement, { tex: string; display: boolean }>()

/** Replaces an element's content by the typeset formula, soon. What is not valid TeX is shown as written. */
export function typeset(element: HTMLElement, tex: string, display: boolean): void {
  if (queue.size === 0) requestAnimationFrame(work)
  queue.set(element, { tex, display })
}

function work(): void {
  const deadline = performance.now() + SLICE_MS
  for (const [element, { tex, display }] of queue) {
    if (performance.now() > deadline) {
      requestAnimationFrame(work)
      return
    }
    queue.delete(element)
    if (!element.isConnected || tex.length > MAX_FORMULA_LENGTH) continue
    try {
      // Without trust, \href, \includegraphics and \htmlStyle do nothing.
      katex.render(tex, element, { displayMode: display, trust: false, strict: 'ignore', maxSize: 20, maxExpand: 200 })
    } catch {
      element.textContent = tex
    }
  }
}
