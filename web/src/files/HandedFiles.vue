<script setup lang="ts">
import { shallowRef } from 'vue'
import { api, unwrap } from '@/api/client'
import FileChips from './FileChips.vue'
import { t } from './text'
import type { StoredFile } from './upload'

/** `json` is the arguments of a call, which name attachments by their handles. */
const { json } = defineProps<{ json: string }>()

const files = shallowRef<StoredFile[]>([])
const ids = new Set(json.toLowerCase().match(/(?<=attachment:\/\/)[\da-f-]{32,36}/g))

// Where this fails, the arguments still show the handles.
Promise.all([...ids].map((id) => unwrap(api.GET('/files/{id}', { params: { path: { id } } })))).then(
  (found) => (files.value = found),
  () => undefined,
)
</script>

<template>
  <div v-if="files.length">
    <p class="mb-1.5 text-tertiary">{{ t('handed') }}</p>
    <FileChips :files />
  </div>
</template>
