import type { Connector, ConnectorSettings } from '@/api/types'

/** A connector in its form. A secret is only ever typed: empty keeps the saved one. */
export interface Draft {
  url: string
  name: string
  description: string
  auth: NonNullable<ConnectorSettings['auth']>
  token: string
  mode: NonNullable<ConnectorSettings['mode']>
  clientId: string
  clientSecret: string
}

export function draftOf(saved?: Connector): Draft {
  return {
    url: saved?.url ?? '',
    name: saved?.name ?? '',
    description: saved?.description ?? '',
    auth: saved && saved.auth !== 'zitadel' ? saved.auth : 'none',
    token: '',
    mode: saved?.mode ?? 'per_member',
    clientId: saved?.client_id ?? '',
    clientSecret: '',
  }
}

/** Labels of a host that say nothing of whose it is. */
const PLAIN_LABELS = ['mcp', 'api', 'www', 'app']

/** "linear" for https://mcp.linear.app/mcp, or nothing. */
export function nameFrom(address: string): string {
  const typed = address.trim()
  const labels = URL.parse(typed.includes('://') ? typed : `https://${typed}`)?.hostname.split('.') ?? []
  return labels.slice(0, -1).find((label) => /^[a-z]/.test(label) && !PLAIN_LABELS.includes(label)) ?? ''
}

export function settingsOf(draft: Draft): ConnectorSettings {
  const { url, description, auth } = draft
  const byAuth = {
    none: {},
    bearer: { token: draft.token || undefined },
    oauth: { mode: draft.mode, client_id: draft.clientId, client_secret: draft.clientSecret || undefined },
  }
  return { url, description, auth, name: draft.name || nameFrom(url) || undefined, ...byAuth[auth] }
}

/** Whether saving would end the connections that people have made. */
export function endsConnections(draft: Draft, saved: Connector): boolean {
  const before = draftOf(saved)
  const fields = ['url', 'auth', 'mode', 'clientId', 'clientSecret'] as const
  return saved.auth === 'oauth' && draft.auth === 'oauth' && fields.some((field) => draft[field] !== before[field])
}
