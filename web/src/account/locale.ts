import { watch } from 'vue'
import { api } from '@/api/client'
import { useSession } from './session'

/**
 * Tells the server this browser's time zone and language, for the model's prompt and for mail.
 * It does so once for each sign-in or page load, or two devices would undo each other for ever.
 */
export function useBrowserLocale() {
  const session = useSession()

  watch(
    // An impersonator's browser says nothing about the user.
    () => session.user?.status === 'active' && !session.user.impersonation,
    (isActive) => {
      if (!isActive) return
      const zone = Intl.DateTimeFormat().resolvedOptions().timeZone
      // They go apart, so that a value the server doesn't know costs only itself. The next page load tries again.
      const changes = [
        zone !== session.user?.time_zone && { time_zone: zone },
        navigator.language !== session.user?.browser_language && { browser_language: navigator.language },
      ]
      for (const body of changes) if (body) api.PATCH('/me', { body }).catch(() => undefined)
    },
  )
}
