<script setup lang="ts">
import { useHost } from 'vue'
import { page } from '../page'
import { useAction } from './action'
import ActionOutcome from './ActionOutcome.vue'
import { fromJson } from './data'

const props = defineProps<{
  action?: string
  data?: unknown
  href?: string
  variant?: string
  /** "button" keeps one in a form from submitting it. */
  type?: string
  disabled?: boolean
}>()

const host = useHost()
const running = useAction(host)
const submits = () => !props.action && !props.href && props.type !== 'button' && !!host?.closest('ui-form')

function press() {
  if (props.action) void running.run(props.action, fromJson(props.data, 'data'))
  else if (props.href) void page.openLink(props.href)
  else if (submits()) host?.dispatchEvent(new Event('ui-submit', { bubbles: true }))
}
</script>

<template>
  <button
    type="button"
    :class="variant ?? (submits() && 'primary')"
    :disabled
    :aria-disabled="running.busy"
    @click="press"
  >
    <slot />
  </button>
  <ActionOutcome :outcome="running.outcome" />
</template>

<style>
:host {
  display: inline-block;
  width: fit-content;
}

button {
  min-height: 2.25rem;
  padding: 0 0.875rem;
  border: 1px solid var(--color-border-primary);
  border-radius: var(--border-radius-md);
  background: var(--surface-raised);
  font-weight: var(--font-weight-medium);

  &:hover {
    filter: brightness(0.95);
  }

  &:disabled,
  &[aria-disabled='true'] {
    opacity: 0.55;
  }
}

.primary,
.danger {
  border-color: transparent;
  background: var(--color-ring-primary);
  color: var(--color-text-inverse);
}

.danger {
  background: var(--color-text-danger);
}
</style>
