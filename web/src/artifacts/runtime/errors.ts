// What goes wrong in a page is told to the host, in words that let the assistant mend it.
import { HostError, request } from './host'

const MAX_ERRORS = 10
/** How long after loading a page counts as working. Errors after that are reported as they come. */
const SETTLE_MS = 300

// The parser has got as far as the runtime's script, and the page's own first line goes on from there.
const linesBefore = document.documentElement.outerHTML.split('\n').length - 1

const errors = new Set<string>()
let hasSettled = false

const send = () => void request('planchat/report', { errors: [...errors] }).catch(() => undefined)

export function report(problem: unknown): void {
  const message = String(problem).slice(0, 500)
  if (problem instanceof HostError || errors.has(message) || errors.size >= MAX_ERRORS) return
  errors.add(message)
  if (hasSettled) send()
}

export function watchForErrors(): void {
  window.addEventListener('error', ({ message, lineno }) => {
    if (message.startsWith('ResizeObserver loop')) return // The browser's remark on a resize, which no script caused.
    report(lineno > linesBefore ? `${message} (line ${lineno - linesBefore})` : message)
  })
  window.addEventListener('unhandledrejection', ({ reason }) => report(reason))
  window.addEventListener('securitypolicyviolation', ({ blockedURI, effectiveDirective }) =>
    report(`Blocked ${blockedURI} (${effectiveDirective}): a page has no network and no eval.`),
  )
  window.addEventListener('DOMContentLoaded', () =>
    setTimeout(() => {
      for (const { localName } of document.querySelectorAll(':not(:defined)')) {
        if (localName.startsWith('ui-')) report(`There is no element <${localName}>.`)
      }
      hasSettled = true
      send()
    }, SETTLE_MS),
  )
}
