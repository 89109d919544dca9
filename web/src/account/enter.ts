import { useRoute, useRouter } from 'vue-router'
import { ApiError } from '@/api/problem'
import type { User } from '@/api/types'
import { returnPath } from './returnPath'
import { useSession } from './session'

/** Follows a request that signs in: on to the wanted page, or first to the one that asks for a code. */
export function useEnter() {
  const route = useRoute()
  const router = useRouter()
  const session = useSession()

  return async (request: Promise<User>) => {
    const { next } = route.query
    try {
      session.user = await request
    } catch (error) {
      if (!(error instanceof ApiError && error.code === 'code_required')) throw error
      return router.replace({ path: '/auth/code', query: { next } })
    }
    return router.replace(returnPath(next))
  }
}
