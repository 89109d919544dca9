import { useRouter } from 'vue-router'
import { useReturnedError } from '@/account/returnedError'
import { api, unwrap } from '@/api/client'
import { useAction } from '@/ui/action'

/** Leaves for a connector's authorization server, and comes back to this page. At first, `error` is what the last trip came back with. */
export function useConnecting() {
  const router = useRouter()
  const connecting = useAction(async (id: string) => {
    const params = { path: { id }, query: { next: router.currentRoute.value.path } }
    location.assign((await unwrap(api.POST('/connectors/{id}/connection', { params }))).url)
  })
  connecting.error = useReturnedError('connect_error').value
  return connecting
}
