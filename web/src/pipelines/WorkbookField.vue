<script setup lang="ts">
import { FileSpreadsheet, Upload } from '@lucide/vue'
import { onScopeDispose, shallowRef, useId } from 'vue'
import { fileProblem } from '@/files/problems'
import { uploadFile } from '@/files/upload'
import { formatBytes } from '@/i18n/format'
import UiAlert from '@/ui/UiAlert.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from './text'

defineProps<{ label: string }>()
/** Set once the chosen file is uploaded. */
const fileId = defineModel<string>()

const id = useId()
const chosen = shallowRef<File>()
const error = shallowRef<unknown>()
const isOver = shallowRef(false)
let upload: AbortController | undefined
onScopeDispose(() => upload?.abort())

async function choose(event: Event) {
  const input = event.target as HTMLInputElement
  const file = input.files?.[0]
  isOver.value = false
  if (!file) return
  // Choosing the same file again, after it has been put right, must count as a change.
  input.value = ''
  upload?.abort()
  const { signal } = (upload = new AbortController())
  chosen.value = file
  fileId.value = error.value = undefined
  try {
    fileId.value = (await uploadFile(file, { signal, read: false })).id
  } catch (failure) {
    if (signal.aborted) return
    chosen.value = undefined
    error.value = failure
  }
}
</script>

<template>
  <div
    class="relative flex min-h-32 flex-col items-center justify-center gap-1 rounded-lg border border-dashed border-primary p-4 text-center text-sm transition-colors hover:bg-ghost has-focus-visible:outline-2"
    :class="isOver && 'bg-ghost'"
  >
    <!-- It covers the box, so a file can be dropped anywhere on it. -->
    <input
      type="file"
      accept=".xlsx,.csv,.tsv"
      title=""
      :aria-label="label"
      :aria-describedby="id"
      class="absolute inset-0 size-full cursor-pointer opacity-0"
      @change="choose"
      @dragenter="isOver = true"
      @dragleave="isOver = false"
    />
    <UiSpinner v-if="chosen && !fileId" class="mb-1 size-5! text-tertiary" />
    <component :is="chosen ? FileSpreadsheet : Upload" v-else class="mb-1 size-5 text-tertiary" aria-hidden="true" />
    <div :id role="status" class="max-w-full">
      <p class="truncate font-medium">{{ chosen?.name ?? t('file.choose') }}</p>
      <p class="mt-0.5 text-xs text-tertiary">
        <template v-if="chosen">{{ fileId ? formatBytes(chosen.size) : t('file.uploading') }}</template>
        <template v-else>{{ t('file.formats') }}</template>
      </p>
    </div>
  </div>
  <UiAlert v-if="error">{{ fileProblem(error) }}</UiAlert>
</template>
