<script setup lang="ts">
import type { ShownFile } from './describe'
import FileChip from './FileChip.vue'
import { t } from './text'

defineProps<{ files: ShownFile[] }>()
</script>

<template>
  <ul :aria-label="t('list')" class="flex flex-wrap gap-2">
    <li v-for="file in files" :key="file.id" class="max-w-full"><FileChip :file /></li>
  </ul>
</template>
