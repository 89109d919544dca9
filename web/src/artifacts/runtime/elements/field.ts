import { onMounted, useHost, watch } from 'vue'
import { textOf } from '../../sorting'
import { get, set } from '../state'

export type Control = HTMLInputElement | HTMLSelectElement | HTMLTextAreaElement

/** The native control of a field, or the element itself if it is one. */
export function controlOf(field: Element): Control | undefined {
  const selector = 'input, select, textarea'
  return (
    (field.matches(selector) ? (field as Control) : field.shadowRoot?.querySelector<Control>(selector)) ?? undefined
  )
}

/** A control's value as JSON has it. An empty number is null. */
export function valueOf(control: Control): unknown {
  if (control.type === 'checkbox') return (control as HTMLInputElement).checked
  if (control.type !== 'number' && control.type !== 'range') return control.value
  return control.value === '' ? null : Number(control.value)
}

/** Keeps an element's property, its control and the key that it is bound to in step. Returns the control's listeners. */
export function useField(props: { bind?: string }, property: 'value' | 'checked') {
  const host = useHost() as unknown as HTMLElement & Record<typeof property, unknown>
  onMounted(() =>
    watch(
      () => (props.bind ? get(props.bind) : undefined),
      (value, before) => {
        const control = controlOf(host)
        // "1.0" in mid-typing is the stored 1, and must stay as it is.
        if ((value ?? before) === undefined || (control && valueOf(control) === (value ?? null))) return
        host[property] = property === 'checked' ? Boolean(value) : textOf(value)
      },
      { immediate: true },
    ),
  )
  return {
    input({ target }: Event) {
      host[property] = (target as HTMLInputElement)[property]
      if (props.bind) void set(props.bind, valueOf(target as Control))
    },
    // Unlike input, this event does not leave a shadow root by itself.
    change: () => host.dispatchEvent(new Event('change', { bubbles: true })),
  }
}
