<script setup lang="ts">
import { computed } from 'vue'
import { useInstance } from '@/shell/instance'
import { t } from './text'

const { email } = defineProps<{ email: string }>()
const { info, signInWays } = useInstance()

const policy = info?.signup.policy
const canSignUp = signInWays.passwords && (policy === 'open' || policy === 'domain')
const canResend = (signInWays.passwords && policy !== 'closed') || signInWays.providers.some(({ id }) => id === 'oidc')

// The address goes along in the history's state, which no log sees.
const state = computed(() => ({ email }))
</script>

<template>
  <div class="flex flex-wrap justify-center gap-x-5 gap-y-2 text-sm empty:hidden">
    <RouterLink v-if="signInWays.passwords" :to="{ path: '/auth/forgot', state }" class="link">
      {{ t('help.forgot') }}
    </RouterLink>
    <RouterLink v-if="canResend" :to="{ path: '/auth/resend', state }" class="link">{{ t('help.resend') }}</RouterLink>
  </div>
  <p v-if="canSignUp" class="border-t pt-4 text-center text-sm text-secondary">
    {{ t('help.new') }}
    <RouterLink :to="{ path: '/auth/signup', state }" class="link">{{ t('signup.title') }}</RouterLink>
  </p>
  <p v-else-if="signInWays.passwords" class="text-center text-xs text-tertiary">{{ t('help.ask') }}</p>
</template>
