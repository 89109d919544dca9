<script setup lang="ts">
import { computed, reactive } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError, errorText } from '@/api/problem'
import type { Prompt } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import { usePrompts } from '../store'
import { t } from '../text'

const { prompt } = defineProps<{ prompt?: Prompt }>()
const emit = defineEmits<{ close: [] }>()

const prompts = usePrompts()
const draft = reactive({ title: prompt?.title ?? '', shortcut: prompt?.shortcut ?? '', content: prompt?.content ?? '' })
const suggested = computed(() => (draft.title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? []).join('-').slice(0, 40))

const save = useAction(async () => {
  const body = { ...draft, shortcut: draft.shortcut.trim() || suggested.value }
  const request = prompt
    ? api.PATCH('/prompts/{id}', { params: { path: { id: prompt.id } }, body })
    : api.POST('/prompts', { body })
  prompts.put(await unwrap(request))
  emit('close')
})
const shortcutError = computed(() =>
  save.error instanceof ApiError && save.error.code.startsWith('shortcut_') ? errorText(save.error) : undefined,
)
</script>

<template>
  <UiDialog :title="t(prompt ? 'prompts.editing' : 'prompts.new')" wide @submit="save.run" @close="emit('close')">
    <UiInput v-model="draft.title" :label="t('prompts.name')" required maxlength="100" autocomplete="off" />
    <UiInput
      v-model="draft.shortcut"
      :label="t('prompts.shortcut')"
      :hint="t('prompts.shortcutHint')"
      :error="shortcutError"
      :placeholder="suggested"
      maxlength="40"
      autocomplete="off"
      autocapitalize="off"
    />
    <UiTextarea
      v-model="draft.content"
      :label="t('prompts.content')"
      :hint="t('prompts.contentHint')"
      :limit="10000"
      required
      rows="7"
    />
    <UiAlert v-if="save.error && !shortcutError">{{ errorText(save.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy">{{ ui('save') }}</UiButton>
    </template>
  </UiDialog>
</template>
