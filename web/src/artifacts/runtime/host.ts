// JSON-RPC with the host, as MCP Apps has it.
import { boot } from './boot'

interface Incoming {
  id?: number | string
  method?: string
  params?: unknown
  result?: unknown
  error?: { message: string }
}

/** The host's refusal, or a handler's failure. Neither is a fault of the page's script. */
export class HostError extends Error {}

/** A page that was downloaded has none. */
export const hasHost = window.parent !== window

const waiting = new Map<Incoming['id'], (answer: Incoming) => void>()
const listeners = new Map<string, (params: unknown) => void>()
let lastId = 0

// By way of JSON, since a reactive proxy can't be posted.
const post = (message: object) =>
  window.parent.postMessage(JSON.parse(JSON.stringify({ jsonrpc: '2.0', ...message })), '*')

function ask(method: string, params: object): Promise<unknown> {
  return new Promise((resolve, reject) => {
    if (!hasHost) throw new HostError(boot.words.offline)
    waiting.set(++lastId, ({ result, error }) => (error ? reject(new HostError(error.message)) : resolve(result)))
    post({ id: lastId, method, params })
  })
}

export function listen<Params>(method: string, listener: (params: Params) => void): (params: Params) => void {
  listeners.set(method, listener as (params: unknown) => void)
  return listener
}

window.addEventListener('message', ({ source, data }: MessageEvent<Incoming | null>) => {
  if (source !== window.parent || !data || !hasHost) return
  if (!data.method) {
    waiting.get(data.id)?.(data)
    waiting.delete(data.id)
  } else if (data.id === undefined) listeners.get(data.method)?.(data.params)
  else post({ id: data.id, result: {} }) // A ping or a teardown, for which there is nothing to do.
})

const introduced = ask('ui/initialize', {
  protocolVersion: '2026-01-26',
  appInfo: { name: 'planchat-page', version: '1' },
  appCapabilities: { availableDisplayModes: ['inline', 'fullscreen'] },
}).then(
  (result) => {
    listeners.get('ui/notifications/host-context-changed')?.((result as { hostContext?: object }).hostContext ?? {})
    post({ method: 'ui/notifications/initialized', params: {} })
  },
  () => undefined, // Each request then fails with its own reason.
)

export async function request<Result>(method: string, params: object): Promise<Result> {
  await introduced
  return (await ask(method, params)) as Result
}
