<script setup lang="ts">
import { Boxes } from '@lucide/vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/settings/models" :icon="Boxes">{{ t('models') }}</SidebarLink>
  </SectionSidebar>
</template>
