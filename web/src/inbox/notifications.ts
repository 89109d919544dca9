import { onScopeDispose, watch } from 'vue'
import { useRouter } from 'vue-router'
import { useSession } from '@/account/session'
import { onEvent } from '@/events'
import { placeOf } from './place'
import { useInbox, type InboxItem } from './store'
import { t } from './text'

/** How long the other tabs leave a request to one in which the user can already see it. */
const HEAD_START_MS = 400

/** Browsers offer both only on https and on localhost. */
export const canNotify = () => 'Notification' in window && 'locks' in navigator

const storageKey = () => `planchat.notify.${useSession().user?.id}`

/** Whether the user has asked for notifications in this browser, and it still allows them. */
export function wantsNotifications(): boolean {
  return canNotify() && Notification.permission === 'granted' && localStorage.getItem(storageKey()) === 'true'
}

/** Asks the browser for permission if need be. */
export async function setNotifications(on: boolean): Promise<void> {
  localStorage.setItem(storageKey(), String(on && (await Notification.requestPermission()) === 'granted'))
}

/** Notifies of each new approval, question and review, once across tabs, and takes that back when it is settled. */
export function useNotifications(): void {
  const router = useRouter()
  const inbox = useInbox()
  const isOpen = (id: string) => inbox.items.some((item) => item.id === id)

  async function announce(request: InboxItem) {
    if (!wantsNotifications()) return
    const path = placeOf(request) ?? '/inbox'
    const isSeen = document.hasFocus() && [path, '/inbox'].some((end) => router.currentRoute.value.path.endsWith(end))
    if (!isSeen) await new Promise((resolve) => setTimeout(resolve, HEAD_START_MS))

    // The tab that gets the lock holds it while the request is open, however late another one hears of it.
    await navigator.locks.request(`planchat.notify.${request.id}`, { ifAvailable: true }, async (lock) => {
      if (!lock || !isOpen(request.id)) return
      const shown = isSeen ? undefined : show(request, path)
      await new Promise((resolve) => watch(() => isOpen(request.id), resolve, { once: true }))
      shown?.close()
    })
  }

  // A lock screen may show this, so it holds no arguments.
  function show(request: InboxItem, path: string) {
    const notification = new Notification(t(`notify.${request.type}`), {
      body: request.type === 'review' ? request.name : request.conversation_title || request.client,
      tag: request.id,
    })
    notification.onclick = () => {
      window.focus()
      notification.close()
      void router.push(path)
    }
    return notification
  }

  // Phones refuse notifications from a page. The inbox shows the request all the same.
  const ignore = () => undefined
  const subscriptions = [
    onEvent('approval.opened', ({ approval }) => void announce({ ...approval, type: 'approval' }).catch(ignore)),
    onEvent('question.opened', ({ question }) => void announce({ ...question, type: 'question' }).catch(ignore)),
    onEvent('review.opened', ({ review }) => void announce({ ...review, type: 'review' }).catch(ignore)),
  ]
  onScopeDispose(() => subscriptions.forEach((unsubscribe) => unsubscribe()))
}
