import { computed, onScopeDispose } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Message, Ping } from '@/api/types'
import { useLoaded } from '@/api/useLoaded'
import { onEvent } from '@/events'
import { entriesOf, placeAmong } from './entries'

/** Calls `refresh` whenever a ping may have changed. */
export function onPingChange(refresh: () => unknown): void {
  onScopeDispose(onEvent('ping.changed', refresh))
  onScopeDispose(onEvent('resync', refresh))
}

async function pingsIn(id?: string): Promise<Ping[]> {
  return id ? (await unwrap(api.GET('/conversations/{id}/pings', { params: { path: { id } } }))).items : []
}

/** A chat's calls for staff: the one that is open, and what to show after each message. */
export function usePings(conversationId: () => string | undefined, messages: () => Message[]) {
  const pings = useLoaded(conversationId, pingsIn)
  onPingChange(() => pings.refresh())
  return {
    openPing: computed(() => pings.value?.find((ping) => !ping.closed_at)),
    pingEntries: computed(() => placeAmong(messages(), pings.value?.flatMap(entriesOf) ?? [])),
    refreshPings: () => pings.refresh(),
  }
}
