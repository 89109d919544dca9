<script setup lang="ts">
import { computed, defineAsyncComponent, shallowRef } from 'vue'

defineProps<{ current?: string | null }>()
const emit = defineEmits<{ choose: [model: string] }>()
/** The slot draws the button that opens the list, and binds `trigger` to it. */
defineSlots<{ default(trigger: typeof attributes.value): unknown }>()

const loadPopup = () => import('./ModelPopup.vue')
const ModelPopup = defineAsyncComponent(loadPopup)

const openAt = shallowRef<HTMLElement>()

const attributes = computed(() => ({
  'aria-haspopup': 'dialog' as const,
  'aria-expanded': !!openAt.value,
  onClick: (event: Event) => (openAt.value = openAt.value ? undefined : (event.currentTarget as HTMLElement)),
  onPointerenter: loadPopup,
  onFocus: loadPopup,
}))

function choose(model: string) {
  openAt.value?.focus()
  openAt.value = undefined
  emit('choose', model)
}
</script>

<template>
  <slot v-bind="attributes" />
  <ModelPopup v-if="openAt" :trigger="openAt" :current @choose="choose" @close="openAt = undefined" />
</template>
