import { defineStore } from 'pinia'
import { computed, nextTick, ref, watch, type Ref } from 'vue'

/** A switch that this browser remembers. It starts on. */
function remembered(key: string): Ref<boolean> {
  const on = ref(localStorage.getItem(key) !== 'false')
  watch(on, () => localStorage.setItem(key, String(on.value)))
  return on
}

/** The sidebar is a column that can be put away, and on narrow screens a drawer over the page. */
export const useSidebar = defineStore('sidebar', () => {
  const wide = matchMedia('(min-width: 48rem)')
  const isDrawer = ref(!wide.matches)
  wide.addEventListener('change', () => (isDrawer.value = !wide.matches))

  const columnOpen = remembered('planchat.sidebar')
  const recentOpen = remembered('planchat.sidebar.recent')
  const drawerOpen = ref(false)
  /** The last page seen beside the chats, to which Profile and Settings lead back. */
  const wayBack = ref('/')
  const open = computed(() => (isDrawer.value ? drawerOpen.value : columnOpen.value))

  /** Each of the two buttons vanishes when pressed, so the focus goes to the other. */
  async function toggle() {
    const state = isDrawer.value ? drawerOpen : columnOpen
    state.value = !state.value
    await nextTick()
    document.getElementById(state.value ? 'close-sidebar' : 'open-sidebar')?.focus()
  }

  return { isDrawer, drawerOpen, recentOpen, wayBack, open, toggle }
})
