import { computed, ref, watchEffect } from 'vue'

export type Theme = 'system' | 'light' | 'dark'

// public/theme.js reads the same key before the first paint.
const storageKey = 'planchat.theme'
const chosen = ref(localStorage.getItem(storageKey))
const systemIsDark = ref(false)

/** Whether the page is dark now, for what CSS cannot restyle, such as diagrams. */
export const isDark = computed(() => chosen.value === 'dark' || (chosen.value !== 'light' && systemIsDark.value))

/** Switches the theme, and remembers it for this browser's next first paint. */
export function setTheme(theme: Theme) {
  chosen.value = theme
  localStorage.setItem(storageKey, theme)
}

/** Keeps the page in step with the chosen theme and the system's. */
export function followTheme() {
  const system = matchMedia('(prefers-color-scheme: dark)')
  systemIsDark.value = system.matches
  system.addEventListener('change', () => (systemIsDark.value = system.matches))
  watchEffect(() => (document.documentElement.dataset.theme = isDark.value ? 'dark' : 'light'))
}
