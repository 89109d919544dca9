<script setup lang="ts">
import { computed, ref } from 'vue'
import AuthFrame from '@/account/AuthFrame.vue'
import EmailInput from '@/account/EmailInput.vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useInstance } from '@/shell/instance'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import NoMailNotice from './NoMailNotice.vue'
import { t } from './text'

const paths = { signup: '/signup', resend: '/signup/resend', forgot: '/password-reset/link' } as const

const { purpose } = defineProps<{ purpose: keyof typeof paths }>()
const { info } = useInstance()

const email = ref((history.state as { email?: string } | null)?.email ?? '')
const asked = ref<{ email: string; again: boolean }>()

const hint = computed(() => {
  if (purpose !== 'signup' || info?.signup.policy === 'open') return undefined
  const domains = info?.signup.domains.map((domain) => `@${domain}`).join(', ')
  return domains ? t('signup.domains', { domains }) : t('signup.invited')
})
const isRepeat = computed(() => asked.value?.email === email.value)

const ask = useAction(async () => {
  const request = { email: email.value, again: isRepeat.value }
  asked.value = undefined
  await unwrap(api.POST(paths[purpose], { body: { email: request.email } }))
  asked.value = request
})
</script>

<template>
  <AuthFrame :title="t(`${purpose}.title`)" :description="t(`${purpose}.description`)">
    <form class="flex flex-col gap-4" @submit.prevent="ask.run">
      <EmailInput v-model="email" :hint autofocus />
      <UiAlert v-if="ask.error">{{ errorText(ask.error) }}</UiAlert>
      <UiAlert v-else-if="asked" tone="success">
        {{ t(`${purpose}.asked`, { email: asked.email }) }} {{ t(asked.again ? 'anyLink' : 'lifetime') }}
      </UiAlert>
      <NoMailNotice />
      <UiButton type="submit" :variant="isRepeat ? 'secondary' : 'primary'" :busy="ask.busy" class="mt-2">
        {{ t(isRepeat ? 'sendAgain' : 'send') }}
      </UiButton>
    </form>
    <RouterLink to="/auth/login" class="link self-center text-sm">{{ t('back') }}</RouterLink>
  </AuthFrame>
</template>
