<script setup lang="ts">
import { reactive } from 'vue'
import EmailInput from '@/account/EmailInput.vue'
import { useEnter } from '@/account/enter'
import NewPasswordInput from '@/account/NewPasswordInput.vue'
import { t as account } from '@/account/text'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import LinkFrame from './LinkFrame.vue'
import { t } from './text'

const enter = useEnter()
const form = reactive({ name: '', password: '' })

const join = useAction((token: string) => enter(unwrap(api.POST('/signup/finish', { body: { ...form, token } }))))
</script>

<template>
  <LinkFrame
    v-slot="{ token, email }"
    :title="t('join.title')"
    :description="t('join.description')"
    renew-at="/auth/resend"
  >
    <form class="flex flex-col gap-4" @submit.prevent="join.run(token)">
      <EmailInput :model-value="email" readonly />
      <UiInput
        v-model.trim="form.name"
        :label="account('name')"
        autocomplete="name"
        maxlength="100"
        required
        autofocus
      />
      <NewPasswordInput v-model="form.password" :label="account('password')" />
      <UiAlert v-if="join.error">{{ errorText(join.error) }}</UiAlert>
      <UiButton type="submit" variant="primary" :busy="join.busy" class="mt-2">{{ t('join.action') }}</UiButton>
    </form>
  </LinkFrame>
</template>
