<script setup lang="ts">
import { ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import AuthFrame from './AuthFrame.vue'
import { useLinkToken } from './linkToken'
import NewPasswordInput from './NewPasswordInput.vue'
import { useSession } from './session'
import { t } from './text'

const router = useRouter()
const session = useSession()
const token = useLinkToken()

const password = ref('')

const save = useAction(async () => {
  session.user = await unwrap(api.POST('/password-reset', { body: { token: token.value, password: password.value } }))
  await router.replace('/')
})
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
