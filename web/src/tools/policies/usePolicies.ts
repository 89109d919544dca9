import { shallowReactive } from 'vue'
import { api, unwrap } from '@/api/client'
import type { ServiceTool } from '@/api/types'
import { toastError } from '@/ui/toast'

type Policy = ServiceTool['policy']

/** The user's policies for one service's tools. A change shows at once, and is taken back if the server refuses. */
export function usePolicies(serviceId: string) {
  const chosen = shallowReactive(new Map<string, Policy>())
  const saved = new Map<string, Policy>()
  // Arrow keys change a select several times in a row, and the last change must be the last to arrive.
  let lastChange = Promise.resolve()

  function set({ name, policy: initial }: ServiceTool, policy: Policy): Promise<void> {
    chosen.set(name, policy)
    return (lastChange = lastChange.then(async () => {
      try {
        await unwrap(api.PUT('/tool-policies', { body: { service_id: serviceId, tool: name, policy } }))
        saved.set(name, policy)
      } catch (error) {
        if (chosen.get(name) === policy) chosen.set(name, saved.get(name) ?? initial)
        toastError(error)
      }
    }))
  }

  return { of: (tool: ServiceTool) => chosen.get(tool.name) ?? tool.policy, set }
}
