<script setup lang="ts">
import type { Component } from 'vue'
import { RouterLink, type RouteLocationRaw } from 'vue-router'
import UiSpinner from './UiSpinner.vue'

const {
  variant = 'secondary',
  size = 'md',
  type = 'button',
} = defineProps<{
  variant?: 'primary' | 'secondary' | 'ghost' | 'danger'
  size?: 'sm' | 'md'
  type?: 'button' | 'submit'
  icon?: Component
  /** Shows a spinner and ignores presses, but keeps the focus, which `disabled` would drop. */
  busy?: boolean
  /** Makes it a link. */
  to?: RouteLocationRaw
}>()

const variants = {
  primary: 'bg-accent text-inverse hover:bg-(--color-text-info)',
  secondary: 'border border-primary bg-raised hover:bg-tertiary',
  ghost: 'text-secondary hover:bg-ghost hover:text-primary',
  danger: 'bg-(--color-text-danger) text-inverse hover:opacity-90',
}
const sizes = { sm: 'h-8 gap-1.5 px-3', md: 'h-10 gap-2 px-4' }

function ignore(event: Event) {
  event.preventDefault()
  event.stopImmediatePropagation()
}
</script>

<template>
  <component
    :is="to ? RouterLink : 'button'"
    v-bind="to ? { to } : { type }"
    :aria-disabled="busy || undefined"
    class="inline-flex shrink-0 items-center justify-center rounded-md text-sm font-medium whitespace-nowrap transition-colors disabled:pointer-events-none disabled:opacity-50"
    :class="[variants[variant], sizes[size]]"
    @click.capture="busy && ignore($event)"
  >
    <UiSpinner v-if="busy" />
    <component :is="icon" v-else-if="icon" class="size-4 shrink-0" aria-hidden="true" />
    <slot />
  </component>
</template>
