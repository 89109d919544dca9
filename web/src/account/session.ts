import { defineStore } from 'pinia'
import { ref, shallowRef, watch } from 'vue'
import { api, onSessionEnded, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { User } from '@/api/types'
import { setLanguage } from '@/i18n'
import { useInstance } from '@/shell/instance'
import { setTheme } from '@/ui/theme'
import { toastError } from '@/ui/toast'

/** Who is signed in. */
export const useSession = defineStore('session', () => {
  const user = ref<User>()
  /** The user whose data this tab holds. Stays set when their session ends. */
  const lastUser = ref<User>()
  const startError = shallowRef<unknown>()
  let started: Promise<unknown> | undefined
  let updating = 0

  onSessionEnded(() => (user.value = undefined))

  watch(user, (current) => {
    if (!current) return
    lastUser.value ??= current
    if (current.impersonation) return // The admin keeps their own language and theme.
    setLanguage(current.language)
    setTheme(current.theme)
  })

  /** Learns, once, which server this is and who is signed in. */
  function start() {
    started ??= Promise.all([useInstance().load(), reload()]).catch((error: unknown) => (startError.value = error))
    return started
  }

  async function reload() {
    try {
      const current = await unwrap(api.GET('/me'))
      if (updating === 0) user.value = current
    } catch (error) {
      if (!(error instanceof ApiError && error.status === 401)) throw error
    }
  }

  /** Shows a change at once, and takes it back if the server refuses. Tells whether it was saved. */
  async function update(change: Partial<Pick<User, 'name' | 'language' | 'theme'>>): Promise<boolean> {
    const before = user.value
    user.value &&= { ...user.value, ...change }
    updating++
    try {
      const saved = await unwrap(api.PATCH('/me', { body: change }))
      if (updating === 1) user.value = saved
      return true
    } catch (error) {
      user.value &&= before
      toastError(error)
      return false
    } finally {
      updating--
    }
  }

  return { user, lastUser, startError, start, reload, update }
})
