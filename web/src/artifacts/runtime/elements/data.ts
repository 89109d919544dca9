// How elements get their data, and write it for people.
import { onScopeDispose, shallowRef, useHost } from 'vue'
import { textOf } from '../../sorting'
import type { Values } from '../boot'
import { report } from '../errors'
import { locale } from '../look'
import { get, isRecord } from '../state'

/** Reads what is JSON in an attribute, and any value as a property. */
export function fromJson(given: unknown, attribute: string): unknown {
  if (typeof given !== 'string') return given
  try {
    return JSON.parse(given)
  } catch (error) {
    report(`The attribute ${attribute} is not valid JSON: ${String(error)}`)
    return undefined
  }
}

/** A list from a property, a JSON array, or names with commas between them. */
export function listFrom(given: unknown, attribute: string): unknown[] {
  if (typeof given === 'string' && !given.trim().startsWith('[')) {
    return given.split(',').flatMap((name) => name.trim() || [])
  }
  const list = fromJson(given, attribute)
  return Array.isArray(list) ? list : []
}

/** The rows of a table or chart. A plain map, such as {"open": 3}, gives a row for each entry. */
export function rowsOf({ bind, data }: { bind?: string; data?: unknown }): Values[] {
  const given = bind ? get(bind) : fromJson(data, 'data')
  if (!isRecord(given)) return []
  if (!Array.isArray(given)) return Object.entries(given).map(([name, value]) => ({ name, value }))
  return given.map((row: unknown) => (isRecord(row) ? row : { value: row }))
}

/** "disk_use" as "Disk use". */
export const labelOf = (key: string) => key.replaceAll('_', ' ').replace(/^./, (first) => first.toUpperCase())

/** Writes a value in the user's locale. `format` is number, percent, compact, date, datetime, or a currency's code. */
export function formatted(value: unknown, format = ''): string {
  if (typeof value === 'boolean') return value ? '✓' : '–'
  const text = textOf(value)
  if (format === 'date' || format === 'datetime') {
    const date = new Date(typeof value === 'number' ? value : text)
    if (Number.isNaN(date.getTime())) return text
    return date.toLocaleString(locale.value, {
      dateStyle: 'medium',
      timeStyle: format === 'datetime' ? 'short' : undefined,
      timeZone: /^\d{4}-\d\d-\d\d$/.test(text) ? 'UTC' : undefined, // A bare day is the same everywhere.
    })
  }
  if (!format || !text.trim() || !Number.isFinite(Number(text))) return text
  const options: Intl.NumberFormatOptions = /^[A-Z]{3}$/.test(format)
    ? { style: 'currency', currency: format, trailingZeroDisplay: 'stripIfInteger' }
    : format === 'percent'
      ? { style: 'unit', unit: 'percent', maximumFractionDigits: 1 }
      : { notation: format === 'compact' ? 'compact' : 'standard' }
  return Number(text).toLocaleString(locale.value, options)
}

/** The text that an element is bound to, or "" where its own content shows. */
export const boundText = ({ bind, format }: { bind?: string; format?: string }) =>
  bind ? formatted(get(bind), format) : ''

/** An element's children, kept up to date: the parser adds them only after the element has started. */
export function useChildren() {
  const host = useHost() as HTMLElement
  const children = shallowRef([...host.children])
  const observer = new MutationObserver(() => (children.value = [...host.children]))
  observer.observe(host, { childList: true, subtree: true, characterData: true, attributeFilter: ['label', 'value'] })
  onScopeDispose(() => observer.disconnect())
  return children
}
