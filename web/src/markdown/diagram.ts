import { jobsIn } from './jobs'

/** A drawn diagram, as an image: whatever is in it can't run, fetch, or style the page. */
export interface Diagram {
  url: string
  width: number
  height: number
}

export interface DiagramJob {
  source: string
  isDark: boolean
}

/** Draws Mermaid source. Says why for what is invalid or too large, and gives undefined for what takes too long. */
export const drawDiagram = jobsIn<DiagramJob, Diagram | { error: string }>(
  () => new Worker(new URL('./diagram.worker.ts', import.meta.url), { type: 'module' }),
)
