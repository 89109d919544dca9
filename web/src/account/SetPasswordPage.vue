<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import AuthFrame from './AuthFrame.vue'
import { useEnter } from './enter'
import { useLinkToken } from './linkToken'
import NewPasswordInput from './NewPasswordInput.vue'
import { t } from './text'

const enter = useEnter()
const token = useLinkToken()

const password = ref('')

const save = useAction(() =>
  enter(unwrap(api.POST('/password-reset', { body: { token: token.value, password: password.value } }))),
)
</script>

<template>
  <AuthFrame :title="t('setPassword.title')" :description="t('setPassword.description')">
    <form v-if="token" class="flex flex-col gap-4" @submit.prevent="save.run">
      <NewPasswordInput v-model="password" :label="t('password')" autofocus />
      <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="save.busy" class="mt-2">{{ t('setPassword.action') }}</UiButton>
    </form>
    <UiAlert v-else tone="warning">{{ t('setPassword.noToken') }}</UiAlert>
    <RouterLink to="/auth/login" class="link self-center text-sm">{{ t('setPassword.signIn') }}</RouterLink>
  </AuthFrame>
</template>
