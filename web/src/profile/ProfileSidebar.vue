<script setup lang="ts">
import { Link2, MonitorSmartphone, ShieldCheck, TriangleAlert, UserRound } from '@lucide/vue'
import { t as security } from '@/security/text'
import { useInstance } from '@/shell/instance'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from './text'

const instance = useInstance()
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/profile/general" :icon="UserRound">{{ t('general.title') }}</SidebarLink>
    <SidebarLink to="/profile/security" :icon="ShieldCheck">{{ t('security.title') }}</SidebarLink>
    <template v-if="!instance.info?.no_auth">
      <SidebarLink to="/profile/sessions" :icon="MonitorSmartphone">{{ security('sessions.title') }}</SidebarLink>
      <SidebarLink to="/profile/accounts" :icon="Link2">{{ security('accounts.title') }}</SidebarLink>
      <SidebarLink to="/profile/danger" :icon="TriangleAlert">{{ t('danger.title') }}</SidebarLink>
    </template>
  </SectionSidebar>
</template>
