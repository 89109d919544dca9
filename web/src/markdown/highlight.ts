import { jobsIn } from './jobs'

/** A run of code in one colour, which is a CSS value. */
export interface Span {
  text: string
  color?: string
}

export interface HighlightJob {
  code: string
  language: string
  fromLine: number
}

/** Colours the lines of `code` from `fromLine` on. Gives undefined if it can't, as for an unknown language. */
export const highlight = jobsIn<HighlightJob, Span[]>(
  () => new Worker(new URL('./highlight.worker.ts', import.meta.url), { type: 'module' }),
)
