<script setup lang="ts">
import { t } from './text'

const { rows = 3 } = defineProps<{ rows?: number }>()

const widths = ['w-4/5', 'w-3/5', 'w-11/12', 'w-2/3']
</script>

<template>
  <div role="status" :aria-label="t('loading')" class="flex animate-pulse flex-col gap-5 py-3">
    <div v-for="row in rows" :key="row" class="h-3.5 rounded-full bg-tertiary" :class="widths[row % widths.length]" />
  </div>
</template>
