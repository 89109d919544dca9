<script setup lang="ts">
import { ChartNoAxesColumn, ScrollText, Users } from '@lucide/vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/dashboard/stats" :icon="ChartNoAxesColumn">{{ t('stats') }}</SidebarLink>
    <SidebarLink to="/dashboard/users" :icon="Users">{{ t('users.title') }}</SidebarLink>
    <SidebarLink to="/dashboard/audit" :icon="ScrollText">{{ t('audit') }}</SidebarLink>
  </SectionSidebar>
</template>
