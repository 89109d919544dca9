<script setup lang="ts">
import { SwitchRoot, SwitchThumb } from 'reka-ui'
import { useId } from 'vue'

defineProps<{ label: string; hint?: string; hideLabel?: boolean; disabled?: boolean }>()
const on = defineModel<boolean>({ required: true })
const id = useId()
</script>

<template>
  <div class="relative flex items-center justify-between gap-4">
    <div :class="{ 'sr-only': hideLabel }">
      <label :for="id" class="text-sm font-medium">{{ label }}</label>
      <p v-if="hint" :id="`${id}-hint`" class="text-xs text-tertiary">{{ hint }}</p>
    </div>
    <SwitchRoot
      :id
      v-model="on"
      :disabled
      :aria-label="label"
      :aria-describedby="hint && `${id}-hint`"
      class="h-5 w-9 shrink-0 rounded-full bg-(--color-text-disabled) p-0.5 transition-colors disabled:opacity-50 data-[state=checked]:bg-accent"
    >
      <SwitchThumb
        class="block size-4 rounded-full bg-primary shadow-sm transition-transform data-[state=checked]:translate-x-4"
      />
    </SwitchRoot>
  </div>
</template>
