<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { UserListing } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import { toast } from '@/ui/toast'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import { t } from './text'

const { user } = defineProps<{ user: UserListing }>()
const emit = defineEmits<{ close: [] }>()

const params = { path: { id: user.id } }
const text = ref('')

const load = useAction(async () => {
  text.value = (await unwrap(api.GET('/admin/users/{id}/prompt-extension', { params }))).text
})
void load.run()

const save = useAction(async () => {
  await unwrap(api.PUT('/admin/users/{id}/prompt-extension', { params, body: { text: text.value } }))
  toast(t('extension.saved'))
  emit('close')
})
</script>

<template>
  <UiDialog
    :title="t('extension.title', { name: user.name })"
    :description="t('extension.description')"
    wide
    @submit="save.run"
    @close="emit('close')"
  >
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="load.busy" :rows="4" />
    <UiTextarea
      v-else
      v-model="text"
      :label="t('extension.label')"
      :hint="t('extension.hint')"
      :limit="5000"
      rows="8"
    />
    <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy" :disabled="load.busy || !!load.error">
        {{ ui('save') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
