<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import AuthFrame from '@/account/AuthFrame.vue'
import { useLinkToken } from '@/account/linkToken'
import { api, unwrap } from '@/api/client'
import { ApiError, errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { t } from './text'

// The page behind a one-time link. Opening it spends nothing, since mail scanners open links too.
defineProps<{ title: string; description?: string; renewAt: string }>()
defineSlots<{ default(link: { token: string; email: string }): unknown }>()

const token = useLinkToken()
const email = ref<string>()

const check = useAction(async () => {
  email.value = undefined
  if (token.value) email.value = (await unwrap(api.POST('/link-check', { body: { token: token.value } }))).email
})
watch(token, check.run, { immediate: true })

const isSpent = computed(() => check.error instanceof ApiError && check.error.code === 'link_invalid')
</script>

<template>
  <AuthFrame :title :description="email ? description : undefined">
    <slot v-if="email" :token :email />
    <UiSkeleton v-else-if="check.busy" />
    <template v-else>
      <UiAlert>{{ token ? errorText(check.error) : t('link.incomplete') }}</UiAlert>
      <UiButton v-if="isSpent || !token" :to="renewAt" variant="primary">{{ t('link.renew') }}</UiButton>
      <UiButton v-else variant="primary" @click="check.run">{{ ui('retry') }}</UiButton>
      <RouterLink to="/auth/login" class="link self-center text-sm">{{ t('back') }}</RouterLink>
    </template>
  </AuthFrame>
</template>
