<script setup lang="ts">
import { computed } from 'vue'
import type { Model } from '@/api/types'
import { caveatsOf } from './describe'
import FileChip from './FileChip.vue'
import FileNote from './FileNote.vue'
import PendingChip from './PendingChip.vue'
import { fileProblem } from './problems'
import RemoveButton from './RemoveButton.vue'
import { t } from './text'
import type { Tray } from './tray'
import type { Upload } from './upload'

const { tray, model } = defineProps<{ tray: Tray; model?: Model }>()
const emit = defineEmits<{ removed: []; text: [text: string] }>()

const failed = computed(() => tray.uploads.filter((upload) => upload.error))
const caveats = computed(() => caveatsOf(tray.files.value, model))

function remove(upload: Upload) {
  tray.remove(upload)
  emit('removed')
}

async function unpaste(upload: Upload) {
  emit('text', await upload.source.text())
  remove(upload)
}
</script>

<template>
  <div class="max-h-[35dvh] overflow-y-auto px-3.5">
    <ul
      v-if="tray.uploads.length"
      :aria-label="t('list')"
      class="flex gap-3 pt-3.5 pr-2 pb-0.5 max-sm:overflow-x-auto sm:flex-wrap"
    >
      <li v-for="upload in tray.uploads" :key="upload.key" class="relative shrink-0">
        <FileChip v-if="upload.file" :file="upload.file" />
        <PendingChip v-else :upload @retry="tray.retry(upload)" />
        <RemoveButton :name="upload.file?.name ?? upload.source.name" @click="remove(upload)" />
      </li>
    </ul>
    <div role="alert" class="px-1">
      <FileNote v-for="upload in failed" :key="upload.key" :name="upload.source.name" is-error>
        {{ fileProblem(upload.error) }} {{ t('removeFailed') }}
      </FileNote>
      <FileNote v-for="refusal in tray.refusals.value" :key="refusal" is-error>{{ refusal }}</FileNote>
    </div>
    <div role="status" class="px-1">
      <FileNote v-for="(caveat, index) in caveats" :key="index" :name="caveat.name">{{ caveat.text }}</FileNote>
      <FileNote v-if="tray.pasted.value">
        {{ t('pasted') }}
        <button type="button" class="font-medium text-primary underline" @click="unpaste(tray.pasted.value)">
          {{ t('unpaste') }}
        </button>
      </FileNote>
    </div>
  </div>
</template>
