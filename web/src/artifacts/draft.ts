import { shallowRef, watch } from 'vue'

export interface Draft {
  /** The version that the edit began from. */
  base: number
  text: string
}

/** The user's unsaved edit of an artifact. It outlasts closing the panel, and a reload of the tab. */
export function useDraft(artifactId: string) {
  const key = `planchat.artifact.draft.${artifactId}`
  const draft = shallowRef((JSON.parse(sessionStorage.getItem(key) ?? 'null') as Draft | null) ?? undefined)
  watch(draft, (now) => (now ? sessionStorage.setItem(key, JSON.stringify(now)) : sessionStorage.removeItem(key)))
  return draft
}
