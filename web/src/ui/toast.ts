import { shallowRef } from 'vue'
import { errorText } from '@/api/problem'

export interface Toast {
  text: string
  tone: 'success' | 'danger'
}

const lifetimes = { success: 4000, danger: 10000 }

/** The toasts on screen, oldest first. */
export const toasts = shallowRef<Toast[]>([])

export function dismiss(gone: Toast) {
  toasts.value = toasts.value.filter((shown) => shown !== gone)
}

/** Shows a short note that goes by itself. The same text again replaces the first. */
export function toast(text: string, tone: Toast['tone'] = 'success') {
  const added = { text, tone }
  toasts.value = [...toasts.value.filter((shown) => shown.text !== text).slice(-2), added]
  setTimeout(() => dismiss(added), lifetimes[tone])
}

/** Says why an action failed. */
export function toastError(error: unknown) {
  toast(errorText(error), 'danger')
}
