import { onScopeDispose } from 'vue'

/** Calls `refresh` at each interval while the tab can be seen, and at once when it comes back into sight. */
export function usePolling(refresh: () => unknown, intervalMs = 2_000): void {
  const poll = () => document.hidden || refresh()
  const timer = setInterval(poll, intervalMs)
  document.addEventListener('visibilitychange', poll)
  onScopeDispose(() => {
    clearInterval(timer)
    document.removeEventListener('visibilitychange', poll)
  })
}
