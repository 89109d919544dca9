<script setup lang="ts">
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import AuthFrame from './AuthFrame.vue'
import { useSession } from './session'
import { t } from './text'

const session = useSession()

const signOut = useAction(async () => {
  const left = session.user && (await unwrap(api.DELETE('/session')))
  // A fresh page with empty storage keeps nothing for the next person at this computer.
  sessionStorage.clear()
  location.replace(left?.provider_url ?? '/auth/login')
})
void signOut.run()
</script>

<template>
  <AuthFrame :title="t(signOut.error ? 'signOut.failed' : 'signOut.title')">
    <template v-if="signOut.error">
      <UiAlert>{{ errorText(signOut.error) }}</UiAlert>
      <UiButton variant="primary" @click="signOut.run">{{ ui('retry') }}</UiButton>
    </template>
    <UiSkeleton v-else :rows="2" />
  </AuthFrame>
</template>
