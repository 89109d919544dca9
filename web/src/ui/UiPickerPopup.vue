<script setup lang="ts">
import { PopoverAnchor, PopoverContent, PopoverPortal, PopoverRoot } from 'reka-ui'

const { trigger } = defineProps<{ trigger: HTMLElement; side: 'top' | 'bottom'; label: string }>()
const emit = defineEmits<{ close: []; autoFocus: [event: Event] }>()

// The trigger's own click closes the list; closing here as well would reopen it.
function ignoreTrigger(event: Event) {
  if (trigger.contains(event.target as Node)) event.preventDefault()
}
</script>

<template>
  <PopoverRoot open @update:open="emit('close')">
    <PopoverAnchor :reference="trigger" hidden />
    <PopoverPortal>
      <PopoverContent
        :aria-label="label"
        :aria-labelledby="undefined"
        align="start"
        :side
        :side-flip="false"
        :side-offset="6"
        :collision-padding="8"
        class="z-50 flex max-h-[min(30rem,var(--reka-popper-available-height))] w-[min(26rem,100vw-1rem)] animate-rise flex-col rounded-lg border bg-raised text-sm shadow-lg outline-none"
        @interact-outside="ignoreTrigger"
        @escape-key-down="trigger.focus()"
        @open-auto-focus="emit('autoFocus', $event)"
        @close-auto-focus.prevent
      >
        <slot />
      </PopoverContent>
    </PopoverPortal>
  </PopoverRoot>
</template>
