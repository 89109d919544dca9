import { useSession } from '@/account/session'
import { api, unwrap } from '@/api/client'
import { startEvents, stopEvents } from '@/events'

/** Changes whom the session acts as, and loads `path` afresh, so that the tab holds nothing of whoever it was. */
async function become(request: () => Promise<unknown>, path: string) {
  const userId = useSession().user?.id
  // The stream would notice the change too, and lead somewhere else.
  stopEvents()
  try {
    await request()
  } catch (error) {
    if (userId) startEvents(userId)
    throw error
  }
  location.assign(path)
}

export const impersonate = (id: string) =>
  become(() => unwrap(api.POST('/admin/users/{id}/impersonation', { params: { path: { id } } })), '/')

export const endImpersonation = () => become(() => unwrap(api.DELETE('/impersonation')), '/dashboard/users')
