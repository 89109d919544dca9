<script setup lang="ts">
import { CircleAlert, RotateCw } from '@lucide/vue'
import { computed } from 'vue'
import { ApiError } from '@/api/problem'
import { formatNumber } from '@/i18n/format'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import FileTile from './FileTile.vue'
import { t } from './text'
import type { Upload } from './upload'

const { upload } = defineProps<{ upload: Upload }>()
defineEmits<{ retry: [] }>()

const name = computed(() => upload.source.name)
const detail = computed(() => {
  if (upload.error) return t('failed')
  if (upload.progress === 1) return t('reading')
  return t('uploading', { percent: formatNumber(upload.progress, { style: 'percent' }) })
})
const isRefused = computed(() => upload.error instanceof ApiError && [413, 422].includes(upload.error.status))
</script>

<template>
  <div class="relative overflow-hidden rounded-lg border bg-raised" :class="!!upload.error && 'border-danger'">
    <FileTile :name :detail>
      <template #icon>
        <UiSpinner v-if="!upload.error" />
        <CircleAlert v-else-if="isRefused" class="size-5 text-danger" aria-hidden="true" />
        <UiIconButton v-else :icon="RotateCw" :label="t('retry', { name })" @click="$emit('retry')" />
      </template>
    </FileTile>
    <div
      v-if="!upload.error"
      role="progressbar"
      :aria-label="t('uploadingName', { name })"
      :aria-valuenow="Math.round(upload.progress * 100)"
      class="absolute inset-x-0 bottom-0 h-0.5"
    >
      <div class="h-full bg-accent transition-[width]" :style="{ width: `${upload.progress * 100}%` }" />
    </div>
  </div>
</template>
