import type { Approval, Question } from '@/api/types'
import { visible } from '@/tools/exact'

// No name can hold this, as `visible` spells it out.
const EDGE = '\0'

/** Marks the name of a tool or a service, to be set apart from the words of a card's title. */
export const named = (name: string) => EDGE + visible(name) + EDGE

/** A title in pieces, of which every second one is a name. */
export const titlePieces = (title: string) => title.split(EDGE)

/** The key of the text that says which agent asks. */
export function askerOf(request: Approval | Question) {
  if (request.worker_id) return 'worker'
  return request.run_id ? 'pipeline' : 'assistant'
}
