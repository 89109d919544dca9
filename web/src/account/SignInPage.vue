<script setup lang="ts">
import { FingerprintPattern } from '@lucide/vue'
import { reactive } from 'vue'
import { useRoute } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { SignInProvider } from '@/api/types'
import SignInHelp from '@/joining/SignInHelp.vue'
import { useInstance } from '@/shell/instance'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import AuthFrame from './AuthFrame.vue'
import EmailInput from './EmailInput.vue'
import { useEnter } from './enter'
import { browserHasPasskeys, signInWithPasskey } from './passkeys'
import PasswordInput from './PasswordInput.vue'
import { providerIcons } from './providerIcons'
import { useReturnedError } from './returnedError'
import { returnPath } from './returnPath'
import { useSession } from './session'
import { t } from './text'

const route = useRoute()
const session = useSession()
const { info, signInWays } = useInstance()
const enter = useEnter()

const { passwords, providers } = signInWays
const passkeys = browserHasPasskeys && signInWays.passkey_origin === location.origin
const expired = !!session.lastUser
const form = reactive({ email: session.lastUser?.email ?? '', password: '' })
/** That of a provider or a passkey. A password's shows in its form. */
const error = useReturnedError()

const byPassword = useAction(() => {
  error.value = undefined
  return enter(unwrap(api.POST('/session', { body: form })))
})
const byPasskey = useAction(() => {
  byPassword.error = error.value = undefined
  return enter(signInWithPasskey()).catch((failure: unknown) => (error.value = failure))
})

function leaveFor({ url }: SignInProvider) {
  location.assign(`${url}?next=${encodeURIComponent(returnPath(route.query.next))}`)
}
</script>

<template>
  <AuthFrame :title="t('signIn.title')">
    <UiAlert v-if="error">{{ errorText(error) }}</UiAlert>
    <UiAlert v-else-if="expired" tone="info">{{ t('signIn.expired') }}</UiAlert>
    <UiAlert v-else-if="info?.needs_setup" tone="info">
      {{ t(passwords ? 'signIn.needsSetup' : 'signIn.needsAdmin') }}
    </UiAlert>
    <div v-if="providers.length || passkeys" class="flex flex-col gap-2.5">
      <UiButton
        v-for="(provider, index) in providers"
        :key="provider.id"
        :icon="providerIcons[provider.id]"
        :variant="index === 0 && !passwords ? 'primary' : 'secondary'"
        @click="leaveFor(provider)"
      >
        <span class="truncate">{{ t('signIn.with', { provider: provider.name }) }}</span>
      </UiButton>
      <UiButton v-if="passkeys" :icon="FingerprintPattern" :busy="byPasskey.busy" @click="byPasskey.run">
        {{ t('signIn.passkey') }}
      </UiButton>
    </div>
    <template v-if="passwords">
      <p v-if="providers.length || passkeys" class="flex items-center gap-3 text-xs text-tertiary">
        <span class="flex-1 border-t" />{{ t('signIn.or') }}<span class="flex-1 border-t" />
      </p>
      <form class="flex flex-col gap-4" @submit.prevent="byPassword.run">
        <EmailInput v-model="form.email" :autofocus="!expired && !providers.length" />
        <PasswordInput v-model="form.password" :autofocus="expired && session.lastUser?.has_password" />
        <UiAlert v-if="byPassword.error">{{ errorText(byPassword.error) }}</UiAlert>
        <UiButton type="submit" variant="primary" :busy="byPassword.busy" class="mt-2">{{
          t('signIn.title')
        }}</UiButton>
      </form>
    </template>
    <SignInHelp :email="form.email" />
  </AuthFrame>
</template>
