<script setup lang="ts">
import { reactive } from 'vue'
import NewPasswordInput from '@/account/NewPasswordInput.vue'
import { useSession } from '@/account/session'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { toast } from '@/ui/toast'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import PasswordByMail from './PasswordByMail.vue'
import { t } from './text'

const session = useSession()
const form = reactive({ current_password: '', new_password: '' })

const change = useAction(async () => {
  await unwrap(api.PUT('/me/password', { body: form }))
  form.current_password = form.new_password = ''
  toast(t('password.changed'))
})
</script>

<template>
  <PasswordByMail v-if="session.user && !session.user.has_password" :email="session.user.email" />
  <PageSection v-else :title="t('password.title')" :description="t('password.description')">
    <form class="grid gap-4 sm:grid-cols-2" @submit.prevent="change.run">
      <!-- Tells password managers which entry to update. -->
      <input :value="session.user?.email" autocomplete="username" hidden />
      <UiInput
        v-model="form.current_password"
        type="password"
        :label="t('password.current')"
        autocomplete="current-password"
        required
      />
      <NewPasswordInput v-model="form.new_password" :label="t('password.new')" />
      <UiAlert v-if="change.error" class="col-span-full">{{ errorText(change.error) }}</UiAlert>
      <UiButton type="submit" :busy="change.busy" class="justify-self-start">{{ t('password.action') }}</UiButton>
    </form>
  </PageSection>
</template>
