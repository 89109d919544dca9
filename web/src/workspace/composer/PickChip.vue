<script setup lang="ts">
import { X } from '@lucide/vue'
import { t } from '../text'

defineProps<{ name: string }>()
defineEmits<{ remove: [] }>()
</script>

<template>
  <span class="flex h-8 max-w-full items-center gap-1.5 rounded-full bg-info pr-1 pl-2 text-sm text-info">
    <slot />
    <button
      type="button"
      :aria-label="t('palette.remove', { name })"
      class="grid size-6 shrink-0 place-items-center rounded-full hover:bg-ghost"
      @click="$emit('remove')"
    >
      <X class="size-3.5" aria-hidden="true" />
    </button>
  </span>
</template>
