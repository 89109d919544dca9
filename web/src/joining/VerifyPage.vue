<script setup lang="ts">
import { ref } from 'vue'
import { t as account } from '@/account/text'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import LinkFrame from './LinkFrame.vue'
import { t } from './text'

const confirmed = ref(false)

const verify = useAction(async (token: string) => {
  await unwrap(api.POST('/signup/verify', { body: { token } }))
  confirmed.value = true
})
</script>

<template>
  <LinkFrame v-slot="{ token, email }" :title="t('verify.title')" renew-at="/auth/resend">
    <template v-if="confirmed">
      <UiAlert tone="success">{{ t('verify.done', { email }) }}</UiAlert>
      <UiButton to="/auth/login" variant="primary">{{ account('signIn.title') }}</UiButton>
    </template>
    <template v-else>
      <p class="text-sm wrap-anywhere text-secondary">{{ t('verify.description', { email }) }}</p>
      <UiAlert v-if="verify.error">{{ errorText(verify.error) }}</UiAlert>
      <UiButton variant="primary" :busy="verify.busy" @click="verify.run(token)">{{ t('verify.action') }}</UiButton>
    </template>
  </LinkFrame>
</template>
