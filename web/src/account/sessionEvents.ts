import { watch } from 'vue'
import { useRouter } from 'vue-router'
import { onEvent, startEvents, stopEvents } from '@/events'
import { toastError } from '@/ui/toast'
import { signInRoute } from './guard'
import { useSession } from './session'

/** Runs the event stream while someone is signed in, and leads to sign-in when their session ends. */
export function useSessionEvents() {
  const router = useRouter()
  const session = useSession()

  onEvent('account.changed', () => void session.reload().catch(toastError))

  watch([() => session.user?.id, () => session.user?.status], ([id, status]) => {
    const route = router.currentRoute.value
    if (!id) {
      stopEvents()
      if (!route.meta.public) void router.replace(signInRoute(route))
    } else if (session.lastUser && id !== session.lastUser.id) {
      // Someone else signed in. Only a fresh page is sure to hold nothing of the previous user.
      location.replace('/')
    } else if (status === 'active') {
      startEvents(id)
    }
  })
}
