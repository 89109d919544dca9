import { onScopeDispose, ref } from 'vue'

/** The time, for a component that must notice within seconds that a limit has lifted. */
export function useNow() {
  const now = ref(Date.now())
  const timer = setInterval(() => (now.value = Date.now()), 5000)
  onScopeDispose(() => clearInterval(timer))
  return now
}
