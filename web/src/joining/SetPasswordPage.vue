<script setup lang="ts">
import { ref } from 'vue'
import EmailInput from '@/account/EmailInput.vue'
import { useEnter } from '@/account/enter'
import NewPasswordInput from '@/account/NewPasswordInput.vue'
import { t as account } from '@/account/text'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import LinkFrame from './LinkFrame.vue'
import { t } from './text'

const enter = useEnter()
const password = ref('')

const save = useAction((token: string) =>
  enter(unwrap(api.POST('/password-reset', { body: { token, password: password.value } }))),
)
</script>

<template>
  <LinkFrame
    v-slot="{ token, email }"
    :title="t('setPassword.title')"
    :description="t('setPassword.description')"
    renew-at="/auth/forgot"
  >
    <form class="flex flex-col gap-4" @submit.prevent="save.run(token)">
      <EmailInput :model-value="email" readonly />
      <NewPasswordInput v-model="password" :label="account('password')" autofocus />
      <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="save.busy" class="mt-2">{{ t('setPassword.action') }}</UiButton>
    </form>
    <RouterLink to="/auth/login" class="link self-center text-sm">{{ t('back') }}</RouterLink>
  </LinkFrame>
</template>
