<script setup lang="ts">
import { useHost } from 'vue'
import { useAction } from './action'
import ActionOutcome from './ActionOutcome.vue'
import { controlOf, valueOf } from './field'

/** `reset` empties the inputs once the action has worked. */
const { action, reset } = defineProps<{ action?: string; reset?: boolean }>()

const host = useHost() as HTMLElement
const running = useAction(host)

async function submit() {
  const fields = [...host.querySelectorAll('[name]')].flatMap((element) => {
    const control = controlOf(element)
    const counts = control && !control.disabled && !control.matches('[type=radio]:not(:checked)')
    return counts ? { element, control } : []
  })
  if (!fields.every(({ control }) => control.reportValidity())) return
  const data = Object.fromEntries(
    fields.map(({ element, control }) => [element.getAttribute('name') ?? '', valueOf(control)]),
  )
  if (!host.dispatchEvent(new CustomEvent('submit', { detail: data, cancelable: true, bubbles: true }))) return
  if ((action && !(await running.run(action, data))) || !reset) return
  for (const { element, control } of fields.filter(({ element }) => element.localName === 'ui-input')) {
    control.value = ''
    control.dispatchEvent(new Event('input', { bubbles: true, composed: true }))
    element.removeAttribute('value')
  }
}

function submitOnEnter(event: KeyboardEvent) {
  if (!event.isComposing && event.composedPath()[0] instanceof HTMLInputElement) void submit()
}
</script>

<template>
  <div class="stack" :aria-busy="running.busy" @ui-submit.stop="submit" @keydown.enter="submitOnEnter"><slot /></div>
  <ActionOutcome :outcome="running.outcome" />
</template>

<style>
[aria-busy='true'] ::slotted(*) {
  opacity: 0.7;
  transition: opacity 0s 200ms;
}
</style>
