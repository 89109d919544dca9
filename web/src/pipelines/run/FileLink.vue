<script setup lang="ts">
import { Download } from '@lucide/vue'
import { fileUrl } from '@/files/links'
import { formatBytes } from '@/i18n/format'
import type { RunFile } from '../types'

defineProps<{ file: RunFile; label: string }>()
</script>

<template>
  <a
    :href="fileUrl(file.id)"
    download
    :title="file.name"
    class="inline-flex h-8 items-center gap-1.5 rounded-md border px-2.5 text-sm transition-colors hover:bg-ghost"
  >
    <Download class="size-3.5 shrink-0 text-tertiary" aria-hidden="true" />{{ label }}
    <span class="text-xs text-tertiary">{{ formatBytes(file.size) }}</span>
  </a>
</template>
