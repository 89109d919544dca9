import { shallowReactive } from 'vue'

/** Wraps a request for a form or a list: `busy` while it runs, and `error` if the last run failed. */
export function useAction<Args extends unknown[]>(perform: (...args: Args) => Promise<unknown>) {
  const action = shallowReactive({
    busy: false,
    error: undefined as unknown,
    run: async (...args: Args) => {
      action.busy = true
      action.error = undefined
      try {
        await perform(...args)
      } catch (error) {
        action.error = error
      } finally {
        action.busy = false
      }
    },
  })
  return action
}
