<script setup lang="ts">
import { computed, defineAsyncComponent, provide } from 'vue'
import type { Part } from '@/api/types'
import { sourcesKey } from '@/citations/sources'
import { partComponents } from './parts'
import { toBlocks } from './runs'

const CallRun = defineAsyncComponent(() => import('./CallRun.vue'))

const { parts, isRunning } = defineProps<{ parts: Part[]; isRunning: boolean }>()

const blocks = computed(() => toBlocks(parts))
const growing = computed(() => (isRunning ? parts.length - 1 : undefined))
provide(sourcesKey, () => parts.flatMap((part) => part.sources ?? []))
</script>

<template>
  <template v-for="{ index, part, run } in blocks" :key="index">
    <CallRun v-if="run" :run :growing />
    <component :is="partComponents[part.type]" v-else :part :is-growing="index === growing" />
  </template>
</template>
