<script setup lang="ts">
import { reactive } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useInstance } from '@/shell/instance'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import AuthFrame from './AuthFrame.vue'
import EmailInput from './EmailInput.vue'
import { returnPath } from './returnPath'
import { useSession } from './session'
import { t } from './text'

const route = useRoute()
const router = useRouter()
const session = useSession()
const instance = useInstance()

const expired = !!session.lastUser
const form = reactive({ email: session.lastUser?.email ?? '', password: '' })

const signIn = useAction(async () => {
  session.user = await unwrap(api.POST('/session', { body: form }))
  await router.replace(returnPath(route.query.next))
})
</script>

<template>
  <AuthFrame :title="t('signIn.title')">
    <UiAlert v-if="instance.info?.needs_setup" tone="info">{{ t('signIn.needsSetup') }}</UiAlert>
    <UiAlert v-else-if="expired" tone="info">{{ t('signIn.expired') }}</UiAlert>
    <form class="flex flex-col gap-4" @submit.prevent="signIn.run">
      <EmailInput v-model="form.email" :autofocus="!expired" />
      <UiInput
        v-model="form.password"
        type="password"
        :label="t('password')"
        autocomplete="current-password"
        required
        :autofocus="expired"
      />
      <UiAlert v-if="signIn.error">{{ errorText(signIn.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="signIn.busy" class="mt-2">{{ t('signIn.title') }}</UiButton>
    </form>
    <p class="text-center text-xs text-tertiary">{{ t('signIn.help') }}</p>
  </AuthFrame>
</template>
