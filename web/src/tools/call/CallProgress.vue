<script setup lang="ts">
import { computed } from 'vue'
import type { ToolCall } from '@/api/types'
import { formatNumber } from '@/i18n/format'
import { t } from '../text'

const { progress } = defineProps<{ progress: NonNullable<ToolCall['progress']>; countsRows: boolean }>()

const share = computed(() => Math.min(Math.max(progress.done / progress.total, 0), 1))
</script>

<template>
  <div class="flex items-center gap-2 text-xs text-tertiary">
    <template v-if="progress.total > 0">
      <div
        role="progressbar"
        :aria-label="t('progress')"
        :aria-valuenow="Math.round(share * 100)"
        class="h-1 w-24 shrink-0 overflow-hidden rounded-full bg-tertiary"
      >
        <div class="h-full bg-accent transition-[width]" :style="{ width: `${share * 100}%` }" />
      </div>
      <span class="shrink-0 tabular-nums">
        {{
          countsRows
            ? t('rowsDone', { done: formatNumber(progress.done), total: formatNumber(progress.total) })
            : formatNumber(share, { style: 'percent' })
        }}
      </span>
    </template>
    <span v-else-if="!progress.message" class="tabular-nums">{{ formatNumber(progress.done) }}</span>
    <bdi class="truncate">{{ progress.message }}</bdi>
  </div>
</template>
