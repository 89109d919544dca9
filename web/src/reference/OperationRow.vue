<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { ref } from 'vue'
import type { Tone } from '@/ui/tones'
import UiBadge from '@/ui/UiBadge.vue'
import type { OpenApi, Operation } from './document'
import OperationDetails from './OperationDetails.vue'
import { t } from './text'

defineProps<{ document: OpenApi; operation: Operation; baseUrl: string }>()

const tones: Record<string, Tone> = { GET: 'neutral', POST: 'info', DELETE: 'danger' }
const opened = ref(false)
</script>

<template>
  <details class="group" @toggle="opened = true">
    <summary class="flex list-none items-center gap-3 rounded-lg px-4 py-3 focus-visible:-outline-offset-2">
      <UiBadge :tone="tones[operation.method] ?? 'warning'" class="w-15 justify-center font-mono">{{
        operation.method
      }}</UiBadge>
      <span class="min-w-0 flex-1">
        <span lang="en" class="block text-sm font-medium">{{ operation.summary }}</span>
        <code class="block text-xs wrap-anywhere text-tertiary">{{ operation.path }}</code>
      </span>
      <UiBadge v-if="operation['x-access'] === 'anyone'">{{ t('public') }}</UiBadge>
      <UiBadge v-else-if="operation['x-access'] === 'admin'" tone="warning">{{ t('admins') }}</UiBadge>
      <ChevronRight
        class="size-4 shrink-0 text-tertiary transition-transform group-open:rotate-90"
        aria-hidden="true"
      />
    </summary>
    <OperationDetails v-if="opened" :document :operation :base-url />
  </details>
</template>
