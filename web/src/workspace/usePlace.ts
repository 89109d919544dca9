import { computed, watch } from 'vue'
import { useRoute, useRouter, type RouteLocationNormalizedLoaded } from 'vue-router'
import type { Conversation } from '@/api/types'
import { pathOf, type Place } from '@/conversations/place'
import { useAssistants, usePreferences, useProjects } from './store'

/** The place that an address names. */
export function placeAt({ params }: RouteLocationNormalizedLoaded): Place {
  const [project_id, assistant_id] = [params.projectId, params.assistantId].map((id) => id?.toString().toLowerCase())
  return { project_id, assistant_id }
}

/** The project and the assistant of the open chat, and what it inherits from them. Its address follows when it is moved. */
export function usePlace(conversation: () => Conversation | undefined, startedIn: () => Place) {
  const route = useRoute()
  const router = useRouter()
  const preferences = usePreferences()
  const place = computed<Place>(() => conversation() ?? startedIn())

  /** The nearest first. It is undefined until all have loaded or failed to, since a farther one could pass for the nearest. */
  const levels = computed(() => {
    const { assistant_id, project_id } = place.value
    const shelves = [assistant_id && useAssistants(), project_id && useProjects()].flatMap((shelf) => shelf || [])
    if (shelves.some(({ list }) => !list.loaded && !list.error) || !(preferences.current || preferences.error)) return
    const found = shelves.map(({ byId }) => byId.get(assistant_id ?? '') ?? byId.get(project_id ?? ''))
    return [...found, preferences.current].flatMap((level) => level ?? [])
  })

  watch([conversation, () => route.path], ([shown, path]) => {
    if (!shown || route.params.id !== shown.id || path === pathOf(shown)) return
    void router.replace({ path: pathOf(shown), query: route.query, hash: route.hash })
  })

  return { place, levels }
}
