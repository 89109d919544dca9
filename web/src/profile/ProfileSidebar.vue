<script setup lang="ts">
import { ShieldCheck, UserRound } from '@lucide/vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/profile/general" :icon="UserRound">{{ t('general.title') }}</SidebarLink>
    <SidebarLink to="/profile/security" :icon="ShieldCheck">{{ t('security.title') }}</SidebarLink>
  </SectionSidebar>
</template>
