import type { RouteLocationNormalized, RouteLocationRaw } from 'vue-router'
import { useInstance } from '@/shell/instance'
import { returnPath } from './returnPath'
import { useSession } from './session'

/** The sign-in page, set to come back to `wanted`. */
export function signInRoute(wanted: RouteLocationNormalized): RouteLocationRaw {
  return { path: '/auth/login', query: wanted.fullPath === '/' ? {} : { next: wanted.fullPath } }
}

/** Keeps visitors on the public pages, and signed-in users off the pages that would sign them in. */
export async function guard(to: RouteLocationNormalized): Promise<RouteLocationRaw | undefined> {
  const session = useSession()
  await session.start()
  if (session.startError) return

  if (to.path === '/setup' && !useInstance().info?.needs_setup) return '/'
  if (to.path === '/auth/login' && session.user) return returnPath(to.query.next)
  if (!to.meta.public && !session.user) return signInRoute(to)
}
