<script setup lang="ts">
import { reactive } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useInstance } from '@/shell/instance'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import AuthFrame from './AuthFrame.vue'
import EmailInput from './EmailInput.vue'
import { useLinkToken } from './linkToken'
import NewPasswordInput from './NewPasswordInput.vue'
import { useSession } from './session'
import { t } from './text'

const router = useRouter()
const session = useSession()
const instance = useInstance()
const token = useLinkToken()

const form = reactive({ name: '', email: '', password: '' })

const create = useAction(async () => {
  session.user = await unwrap(api.POST('/setup', { body: { ...form, token: token.value } }))
  if (instance.info) instance.info.needs_setup = false
  await router.replace('/')
})
</script>

<template>
  <AuthFrame :title="t('firstAdmin.title')" :description="t('firstAdmin.description')">
    <form v-if="token" class="flex flex-col gap-4" @submit.prevent="create.run">
      <UiInput v-model.trim="form.name" :label="t('name')" autocomplete="name" maxlength="100" required autofocus />
      <EmailInput v-model="form.email" />
      <NewPasswordInput v-model="form.password" :label="t('password')" />
      <UiAlert v-if="create.error">{{ errorText(create.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="create.busy" class="mt-2">{{ t('firstAdmin.action') }}</UiButton>
    </form>
    <UiAlert v-else tone="warning">{{ t('firstAdmin.noToken') }}</UiAlert>
  </AuthFrame>
</template>
