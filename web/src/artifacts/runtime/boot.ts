export type Values = Record<string, unknown>

export interface State {
  revision: number
  values: Values
}

/** What the runtime knows before a page's first script runs. */
export interface Boot {
  state: State
  /** The few words that the elements say themselves, in the user's language. */
  words: Record<'empty' | 'sent' | 'offline', string>
}

/** The runtime's own script element carries it. */
export const boot = JSON.parse(document.currentScript?.dataset.boot ?? '{}') as Boot
