<script setup lang="ts">
import UiCopyButton from '@/ui/UiCopyButton.vue'
import { t } from './text'

defineProps<{ label: string; code: string }>()
</script>

<template>
  <figure class="rounded-lg bg-secondary shadow-hairline">
    <figcaption class="flex items-center pt-1 pr-1 pl-4 text-xs text-tertiary">
      <span class="flex-1">{{ label }}</span>
      <slot name="actions" />
      <UiCopyButton :text="code" :label="t('copyCode')" />
    </figcaption>
    <slot />
  </figure>
</template>
