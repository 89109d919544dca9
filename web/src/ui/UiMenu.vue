<script setup lang="ts">
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import type { MenuItem } from './menu'

defineProps<{
  label: string
  items: MenuItem[]
  side?: 'top' | 'bottom'
  align?: 'start' | 'end'
  /** Makes the menu as wide as its button. */
  stretch?: boolean
}>()
defineSlots<{ default(trigger: typeof attributes.value): unknown }>()

// The popup and its positioning are a fifth of the first page's weight, so they load when a button is approached.
const loadPopup = () => import('./UiMenuPopup.vue')
const UiMenuPopup = defineAsyncComponent(loadPopup)

const openAt = shallowRef<HTMLElement>()

function toggle(event: Event) {
  event.preventDefault()
  openAt.value = openAt.value ? undefined : (event.currentTarget as HTMLElement)
}

const attributes = computed(() => ({
  'aria-haspopup': 'menu' as const,
  'aria-expanded': !!openAt.value,
  onClick: toggle,
  onKeydown: (event: KeyboardEvent) => ['ArrowDown', 'ArrowUp'].includes(event.key) && toggle(event),
  onPointerenter: loadPopup,
  onFocus: loadPopup,
}))
</script>

<template>
  <slot v-bind="attributes" />
  <UiMenuPopup v-if="openAt" :trigger="openAt" :label :items :side :align :stretch @close="openAt = undefined" />
</template>
