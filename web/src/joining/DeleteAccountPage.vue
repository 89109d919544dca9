<script setup lang="ts">
import { ref } from 'vue'
import AuthFrame from '@/account/AuthFrame.vue'
import { api, unwrap } from '@/api/client'
import { useAction } from '@/ui/action'
import UiButton from '@/ui/UiButton.vue'
import LeavingRefusal from './LeavingRefusal.vue'
import LinkFrame from './LinkFrame.vue'
import { t } from './text'

const deleted = ref(false)

const remove = useAction(async (token: string) => {
  await unwrap(api.POST('/account-deletion', { body: { token } }))
  sessionStorage.clear()
  deleted.value = true
})
</script>

<template>
  <AuthFrame v-if="deleted" :title="t('delete.doneTitle')" :description="t('delete.done')">
    <!-- Not a RouterLink: a fresh page keeps nothing of the account. -->
    <a href="/auth/login" class="link self-center text-sm">{{ t('back') }}</a>
  </AuthFrame>
  <LinkFrame v-else v-slot="{ token, email }" :title="t('delete.title')" renew-at="/profile/danger">
    <p class="text-sm wrap-anywhere text-secondary">{{ t('delete.description', { email }) }}</p>
    <LeavingRefusal :error="remove.error" />
    <UiButton variant="danger" :busy="remove.busy" @click="remove.run(token)">{{ t('delete.action') }}</UiButton>
    <UiButton to="/">{{ t('delete.keep') }}</UiButton>
  </LinkFrame>
</template>
