import { computed } from 'vue'
import { useRoute } from 'vue-router'

/** The secret of a one-time link. It follows the "#", so that it reaches no proxy's log. */
export function useLinkToken() {
  const route = useRoute()
  return computed(() => new URLSearchParams(route.hash.slice(1)).get('token')?.trim() ?? '')
}
