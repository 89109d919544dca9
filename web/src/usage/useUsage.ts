import { onScopeDispose, shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Allowance, Usage } from '@/api/types'
import { onEvent } from '@/events'
import { useNow } from './clock'

/** From this share of a limit on, the user is warned. */
const NEARLY = 0.9

export const isNearlyUsed = (limit: Allowance) => limit.used >= NEARLY * limit.amount

/** Where the user stands. It is read again when a limit lifts and, if `follows` says so, after each reply. */
export function useUsage(follows: (usage: Usage) => boolean = () => true) {
  const usage = shallowRef<Usage>()
  const error = shallowRef<unknown>()
  const now = useNow()
  let latest = 0

  async function reload() {
    const request = ++latest
    error.value = undefined
    try {
      const answer = await unwrap(api.GET('/usage'))
      if (request === latest) usage.value = answer
    } catch (failure) {
      if (request === latest) error.value = failure
    }
  }

  for (const type of ['message.finished', 'resync'] as const) {
    onScopeDispose(onEvent(type, () => (!usage.value || follows(usage.value)) && void reload()))
  }
  watch(now, () => {
    if (usage.value?.limits.some(({ lifts_at }) => lifts_at && Date.parse(lifts_at) <= now.value)) void reload()
  })
  void reload()

  return { usage, error, now, reload }
}
