<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import type { Pipeline } from '@/api/types'
import { newId } from '@/chat/requests'
import { fileProblem } from '@/files/problems'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { runPath } from '../paths'
import { t } from '../text'
import WorkbookField from '../WorkbookField.vue'

const { pipeline } = defineProps<{ pipeline: Pipeline }>()
defineEmits<{ close: [] }>()

const router = useRouter()
const fileId = ref<string>()
const isDry = ref(false)
/** The same for each try, so that a lost answer starts no second run. */
const id = newId()

const starting = useAction(async () => {
  if (!fileId.value) return
  const body = { id, file_id: fileId.value, dry_run: isDry.value }
  await unwrap(api.POST('/pipelines/{id}/runs', { params: { path: { id: pipeline.id } }, body }))
  await router.push(runPath(id))
})
</script>

<template>
  <UiDialog :title="t('start.title', { name: pipeline.name })" @close="$emit('close')" @submit="starting.run">
    <WorkbookField v-model="fileId" :label="t('start.file')" @update:model-value="starting.error = undefined" />
    <UiSwitch v-model="isDry" :label="t('dryRun')" :hint="t('start.dryHint')" />
    <UiAlert v-if="starting.error">{{ fileProblem(starting.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="$emit('close')">{{ t('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :disabled="!fileId" :busy="starting.busy">
        {{ t(isDry ? 'start.dry' : 'start.real') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
