<script setup lang="ts">
import { Boxes, Wrench } from '@lucide/vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/settings/models" :icon="Boxes">{{ t('models') }}</SidebarLink>
    <SidebarLink to="/settings/tools" :icon="Wrench">{{ t('tools') }}</SidebarLink>
  </SectionSidebar>
</template>
