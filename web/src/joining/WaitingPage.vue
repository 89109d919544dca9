<script setup lang="ts">
import { onUnmounted, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import AuthFrame from '@/account/AuthFrame.vue'
import { returnPath } from '@/account/returnPath'
import { useSession } from '@/account/session'
import { useInstance } from '@/shell/instance'
import { t as shell } from '@/shell/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'

const route = useRoute()
const router = useRouter()
const session = useSession()
const instance = useInstance()

// A waiting account has no event stream, so the page asks. A request that fails is made up for by the next.
const asking = setInterval(() => void session.reload().catch(() => undefined), 5000)
onUnmounted(() => clearInterval(asking))

watch(
  () => session.user?.status,
  (status) => status === 'active' && router.replace(returnPath(route.query.next)),
)
</script>

<template>
  <AuthFrame :title="t('waiting.title')" :description="t('waiting.description', { email: session.user?.email ?? '' })">
    <UiAlert tone="info">{{ t(instance.info?.sends_mail ? 'waiting.byMail' : 'waiting.here') }}</UiAlert>
    <UiButton to="/auth/logout">{{ shell('signOut') }}</UiButton>
  </AuthFrame>
</template>
