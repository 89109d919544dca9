<script setup lang="ts">
import { FileUp, RotateCw, X } from '@lucide/vue'
import { fileProblem } from '@/files/problems'
import type { Upload } from '@/files/upload'
import { formatBytes, formatNumber } from '@/i18n/format'
import UiBadge from '@/ui/UiBadge.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { t } from './text'

defineProps<{ upload: Upload }>()
defineEmits<{ retry: []; remove: [] }>()
</script>

<template>
  <li class="flex items-start gap-3 py-3 pr-2 pl-4">
    <FileUp class="mt-0.5 size-4.5 shrink-0 text-tertiary max-sm:hidden" aria-hidden="true" />
    <div class="min-w-0 flex-1 text-sm">
      <p class="truncate font-medium">{{ upload.source.name }}</p>
      <p class="mt-0.5 text-xs text-tertiary">{{ formatBytes(upload.source.size) }}</p>
      <p v-if="upload.error" role="alert" class="mt-1 text-xs wrap-anywhere text-danger">
        {{ fileProblem(upload.error) }}
      </p>
    </div>
    <div class="flex items-center">
      <UiBadge v-if="upload.error" tone="danger" class="mr-2">{{ t('status.notUploaded') }}</UiBadge>
      <UiBadge v-else class="mr-2 tabular-nums">
        {{ t('status.uploading', { share: formatNumber(upload.progress, { style: 'percent' }) }) }}
      </UiBadge>
      <UiIconButton
        v-if="upload.error"
        :icon="RotateCw"
        :label="t('documents.retry', { name: upload.source.name })"
        size="sm"
        @click="$emit('retry')"
      />
      <UiIconButton
        :icon="X"
        :label="t('documents.removeNamed', { name: upload.source.name })"
        size="sm"
        @click="$emit('remove')"
      />
    </div>
  </li>
</template>
