<script setup lang="ts">
import { ref } from 'vue'
import { t as account } from '@/account/text'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiCommand from '@/ui/UiCommand.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

const emit = defineEmits<{ created: []; close: [] }>()

const name = ref('')
const secret = ref('')

const create = useAction(async () => {
  const token = await unwrap(api.POST('/tokens', { body: { name: name.value } }))
  secret.value = token.secret
  emit('created')
})
</script>

<template>
  <UiDialog v-if="secret" :title="t('tokens.secretTitle')" :description="t('tokens.secretHint')" @close="emit('close')">
    <UiCommand :text="secret" />
    <template #actions>
      <UiButton variant="primary" @click="emit('close')">{{ ui('done') }}</UiButton>
    </template>
  </UiDialog>
  <UiDialog v-else :title="t('tokens.new')" @submit="create.run" @close="emit('close')">
    <UiInput
      v-model.trim="name"
      :label="account('name')"
      :hint="t('tokens.nameHint')"
      maxlength="100"
      autocomplete="off"
      required
    />
    <UiAlert v-if="create.error">{{ errorText(create.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="create.busy">{{ t('tokens.create') }}</UiButton>
    </template>
  </UiDialog>
</template>
