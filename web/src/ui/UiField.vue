<script setup lang="ts">
import { computed, useId } from 'vue'

const props = defineProps<{ label: string; hint?: string; error?: string; hideLabel?: boolean }>()
defineSlots<{ default(control: typeof attributes.value): unknown }>()

const id = useId()
const attributes = computed(() => ({
  id,
  'aria-describedby': props.error || props.hint ? `${id}-note` : undefined,
  'aria-invalid': props.error ? true : undefined,
}))
</script>

<template>
  <div class="flex min-w-0 flex-col gap-1.5">
    <label :for="id" :class="hideLabel ? 'sr-only' : 'text-sm font-medium'">{{ label }}</label>
    <slot v-bind="attributes" />
    <p v-if="error" :id="`${id}-note`" role="alert" class="text-xs text-danger">{{ error }}</p>
    <p v-else-if="hint" :id="`${id}-note`" class="text-xs text-tertiary">{{ hint }}</p>
  </div>
</template>
