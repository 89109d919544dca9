<script setup lang="ts">
import { AppWindow } from '@lucide/vue'
import { visible } from '@/tools/exact'
import { t } from './text'

defineProps<{ title: string }>()
</script>

<template>
  <p class="mb-1 flex max-w-full items-center gap-1.5 px-1 text-xs text-tertiary">
    <AppWindow class="size-3.5 shrink-0" aria-hidden="true" />
    <span class="truncate">{{ t('sentBy', { page: visible(title) }) }}</span>
  </p>
</template>
