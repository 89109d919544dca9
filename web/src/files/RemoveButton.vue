<script setup lang="ts">
import { X } from '@lucide/vue'
import { t } from './text'

defineProps<{ name: string }>()
</script>

<template>
  <button
    type="button"
    :aria-label="t('remove', { name })"
    :title="t('remove', { name })"
    class="absolute -top-2 -right-2 grid size-6 place-items-center rounded-full border bg-raised text-secondary shadow-sm hover:text-primary"
  >
    <X class="size-3.5" aria-hidden="true" />
  </button>
</template>
