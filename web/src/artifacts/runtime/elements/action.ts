import { shallowReactive } from 'vue'
import { boot } from '../boot'
import { act } from '../page'

export interface Outcome {
  tone: 'danger' | 'neutral'
  text: string
}

/** Runs an element's action, one at a time, and keeps what there is to say of it. */
export function useAction(host: HTMLElement | null) {
  const action = shallowReactive({
    busy: false,
    outcome: undefined as Outcome | undefined,
    /** Tells whether it worked. The element then has an event `result`. */
    async run(name: string, data: unknown): Promise<boolean> {
      if (action.busy) return false
      action.busy = true
      action.outcome = undefined
      try {
        const { result, sent } = await act(name, data)
        if (sent) action.outcome = { tone: 'neutral', text: boot.words.sent }
        host?.dispatchEvent(new CustomEvent('result', { detail: result, bubbles: true }))
        return true
      } catch (error) {
        action.outcome = { tone: 'danger', text: (error as Error).message }
        return false
      } finally {
        action.busy = false
      }
    },
  })
  return action
}
