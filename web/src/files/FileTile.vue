<script setup lang="ts">
import { File as AnyFile, FileImage, FileSpreadsheet, FileText } from '@lucide/vue'
import type { StoredFile } from './upload'

defineProps<{ name: string; detail: string; kind?: StoredFile['kind'] }>()
defineSlots<{ icon?(): unknown }>()

const looks = {
  document: { icon: FileText, colours: 'bg-info text-info' },
  spreadsheet: { icon: FileSpreadsheet, colours: 'bg-success text-success' },
  image: { icon: FileImage, colours: 'bg-tertiary text-secondary' },
  other: { icon: AnyFile, colours: 'bg-tertiary text-secondary' },
}
</script>

<template>
  <span class="flex h-14 w-52 max-w-full items-center gap-2.5 pr-3 pl-2 text-left">
    <span class="grid size-10 shrink-0 place-items-center rounded-md" :class="looks[kind ?? 'other'].colours">
      <slot name="icon"><component :is="looks[kind ?? 'other'].icon" class="size-5" aria-hidden="true" /></slot>
    </span>
    <span class="min-w-0">
      <bdi class="block truncate text-sm font-medium text-primary" :title="name">{{ name }}</bdi>
      <span class="block truncate text-xs text-tertiary">{{ detail }}</span>
    </span>
  </span>
</template>
