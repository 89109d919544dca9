<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import AuthFrame from './AuthFrame.vue'
import CodeInput from './CodeInput.vue'
import { useEnter } from './enter'
import { t } from './text'

const enter = useEnter()
const code = ref('')
const backup = ref(false)

const send = useAction(() => enter(unwrap(api.POST('/session/code', { body: { code: code.value } }))))

function switchKind() {
  backup.value = !backup.value
  code.value = ''
  send.error = undefined
}
</script>

<template>
  <AuthFrame :title="t('code.title')" :description="t(backup ? 'code.backupDescription' : 'code.description')">
    <form class="flex flex-col gap-4" @submit.prevent="send.run">
      <CodeInput :key="String(backup)" v-model="code" :backup autofocus />
      <UiAlert v-if="send.error">{{ errorText(send.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="send.busy" class="mt-2">{{ t('code.action') }}</UiButton>
    </form>
    <div class="flex flex-wrap justify-between gap-x-4 gap-y-2 text-sm">
      <button type="button" class="link" @click="switchKind">{{ t(backup ? 'code.useApp' : 'code.useBackup') }}</button>
      <RouterLink :to="{ path: '/auth/login', query: $route.query }" class="link">{{ t('code.back') }}</RouterLink>
    </div>
  </AuthFrame>
</template>
