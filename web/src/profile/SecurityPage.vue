<script setup lang="ts">
import { useInstance } from '@/shell/instance'
import PageFrame from '@/shell/PageFrame.vue'
import PasswordSection from './PasswordSection.vue'
import { t } from './text'
import TokenSection from './TokenSection.vue'

const instance = useInstance()
</script>

<template>
  <PageFrame :title="t('security.title')">
    <PasswordSection v-if="!instance.info?.no_auth" />
    <TokenSection />
  </PageFrame>
</template>
