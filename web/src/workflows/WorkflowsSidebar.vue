<script setup lang="ts">
import { LayoutGrid } from '@lucide/vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { kinds } from './kinds'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/workflows/all" :icon="LayoutGrid">{{ t('all') }}</SidebarLink>
    <SidebarLink v-for="{ name, to, icon } in kinds" :key="name" :to :icon>{{ t(`${name}.title`) }}</SidebarLink>
  </SectionSidebar>
</template>
