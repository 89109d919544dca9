import { ref } from 'vue'
import { listen } from './host'
import pageStyle from './page.css?inline'

interface HostContext {
  theme?: string
  locale?: string
  styles?: { variables?: Record<string, string>; css?: { fonts?: string } }
}

const root = document.documentElement

/** The user's, for numbers and dates. */
export const locale = ref(root.lang || 'en')

/** Styles the page's plain HTML, and keeps its theme and variables in step with the chat's. */
export function followLook(): void {
  const addStyle = (textContent: string) =>
    document.head.appendChild(Object.assign(document.createElement('style'), { textContent }))
  addStyle(pageStyle)
  const fonts = addStyle('')
  listen<HostContext>('ui/notifications/host-context-changed', (context) => {
    if (context.theme) root.dataset.theme = context.theme
    fonts.textContent ||= context.styles?.css?.fonts ?? ''
    if (context.locale) locale.value = context.locale
    for (const [name, value] of Object.entries(context.styles?.variables ?? {})) root.style.setProperty(name, value)
  })
}
