<script setup lang="ts">
import { api, unwrap } from '@/api/client'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { t } from '../text'
import { useLoaded } from '@/api/useLoaded'
import SheetChanges from './SheetChanges.vue'

const { runId, step } = defineProps<{ runId: string; step: number }>()

const fetchFrom = (offset: number) =>
  unwrap(api.GET('/runs/{id}/steps/{step}/changes', { params: { path: { id: runId, step }, query: { offset } } }))

const changes = useLoaded(
  () => `${runId} ${step}`,
  () => fetchFrom(0),
)
</script>

<template>
  <UiError v-if="changes.error" :error="changes.error" @retry="changes.refresh" />
  <UiSkeleton v-else-if="!changes.value" :rows="3" />
  <p v-else-if="!changes.value.sheets.length" class="rounded-lg border px-3.5 py-2.5 text-sm text-secondary">
    {{ t('changes.none') }}
  </p>
  <div v-else class="flex flex-col gap-3">
    <SheetChanges
      v-for="(sheet, index) in changes.value.sheets"
      :key="index"
      :sheet
      :fetch-rows="async (offset) => (await fetchFrom(offset)).sheets[index]?.rows ?? []"
    />
  </div>
</template>
