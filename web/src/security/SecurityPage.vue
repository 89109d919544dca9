<script setup lang="ts">
import PasswordSection from '@/profile/PasswordSection.vue'
import { t as profile } from '@/profile/text'
import { useInstance } from '@/shell/instance'
import PageFrame from '@/shell/PageFrame.vue'
import AuthenticatorSection from './AuthenticatorSection.vue'
import PasskeySection from './PasskeySection.vue'
import TokenSection from './TokenSection.vue'

const instance = useInstance()
</script>

<template>
  <PageFrame :title="profile('security.title')">
    <template v-if="!instance.info?.no_auth">
      <PasswordSection v-if="instance.signInWays.passwords" />
      <AuthenticatorSection />
      <PasskeySection />
    </template>
    <TokenSection />
  </PageFrame>
</template>
