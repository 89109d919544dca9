<script setup lang="ts">
import { Cloud, HardDrive, Plug } from '@lucide/vue'
import type { Preset } from '@/api/types'

defineProps<{ preset?: Preset }>()
</script>

<template>
  <span class="grid size-9 shrink-0 place-items-center rounded-md bg-ghost text-secondary">
    <component :is="preset?.local ? HardDrive : preset?.needs_key ? Cloud : Plug" class="size-4.5" aria-hidden="true" />
  </span>
</template>
