// The page's key-value store. What the page sets shows at once, and is taken back if the server refuses it.
import { computed, shallowRef } from 'vue'
import { boot, type State, type Values } from './boot'
import { hasHost, listen, request } from './host'

const stored = shallowRef(boot.state)
const unconfirmed = shallowRef<Values[]>([])

const receive = listen<State>('planchat/state', (state) => {
  if (state.revision > stored.value.revision) stored.value = state
})

export const values = computed<Values>(() => {
  const entries = [stored.value.values, ...unconfirmed.value].flatMap((layer) => Object.entries(layer))
  return Object.fromEntries([...new Map(entries)].filter(([, value]) => value !== null))
})

export const isRecord = (value: unknown): value is Values => typeof value === 'object' && value !== null

/** A path's steps. A key that itself has a dot wins. */
const stepsOf = (path: string) => (Object.hasOwn(values.value, path) ? [path] : path.split('.'))

/** Reads a key, or a path into its value such as "totals.open". */
export function get(path: string): unknown {
  return stepsOf(path).reduce<unknown>(
    (at, step) => (isRecord(at) && Object.hasOwn(at, step) ? at[step] : undefined),
    values.value,
  )
}

function replaced(container: unknown, [step, ...rest]: string[], value: unknown): unknown {
  if (step === undefined) return value
  const old = isRecord(container) ? container : {}
  const member = { [step]: replaced(old[step], rest, value) }
  return Array.isArray(old) ? Object.assign([...(old as unknown[])], member) : { ...old, ...member }
}

/** Sets a key or a path, or several keys together. Null deletes a key. */
export async function set(what: string | Values, value?: unknown): Promise<void> {
  const [key = '', ...rest] = typeof what === 'string' ? stepsOf(what) : []
  const wanted = typeof what === 'string' ? { [key]: replaced(values.value[key], rest, value ?? null) } : what
  const changes = JSON.parse(JSON.stringify(wanted)) as Values
  if (!hasHost) {
    stored.value = { ...stored.value, values: { ...stored.value.values, ...changes } }
    return
  }
  unconfirmed.value = [...unconfirmed.value, changes]
  try {
    receive(await request<State>('planchat/set', { set: changes }))
  } finally {
    unconfirmed.value = unconfirmed.value.filter((other) => other !== changes)
  }
}
