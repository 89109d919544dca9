<script setup lang="ts">
import { reactive } from 'vue'
import { useRouter } from 'vue-router'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import { t } from '../text'
import AvatarField from './AvatarField.vue'
import { kinds, type KindName } from './kinds'

const { kind } = defineProps<{ kind: KindName }>()
defineEmits<{ close: [] }>()

const router = useRouter()
const draft = reactive({ name: '', description: '', avatar: '', prompt: '' })

const create = useAction(async () => {
  const { name, description } = draft
  const { id } = await kinds[kind].create(kind === 'assistants' ? draft : { name, description })
  await router.push(`/${kind}/${id}`)
})
</script>

<template>
  <UiDialog :title="t(`${kind}.new`)" :wide="kind === 'assistants'" @submit="create.run" @close="$emit('close')">
    <UiInput v-model="draft.name" :label="t('name')" required maxlength="100" autocomplete="off" />
    <UiTextarea v-model="draft.description" :label="t('description')" :limit="500" rows="2" />
    <template v-if="kind === 'assistants'">
      <AvatarField v-model="draft.avatar" :name="draft.name" />
      <UiTextarea
        v-model="draft.prompt"
        :label="t('tabs.prompt')"
        :placeholder="t('assistants.example')"
        :limit="10000"
        rows="4"
      />
    </template>
    <UiAlert v-if="create.error">{{ errorText(create.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="$emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="create.busy">{{ t('create') }}</UiButton>
    </template>
  </UiDialog>
</template>
