import { computed, reactive } from 'vue'
import { useRoute } from 'vue-router'

/** The providers' pages are in two places. The dashboard's are about those for everyone alone. */
export function useSection() {
  const route = useRoute()
  const isDashboard = computed(() => route.path.startsWith('/dashboard'))
  return reactive({
    isDashboard,
    path: computed(() => (isDashboard.value ? '/dashboard/providers' : '/settings/models')),
  })
}
