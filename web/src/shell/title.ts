import { computed, onScopeDispose, shallowRef } from 'vue'

const source = shallowRef<() => string | undefined>()

/** What the open page calls itself. */
export const pageTitle = computed(() => source.value?.())

/** Names the browser's tab for as long as the calling page is open. */
export function useTitle(title: () => string | undefined) {
  source.value = title
  onScopeDispose(() => {
    if (source.value === title) source.value = undefined
  })
}
