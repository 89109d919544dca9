<script setup lang="ts">
import { ArrowLeft } from '@lucide/vue'
import { useSidebar } from './sidebar'
import SidebarLink from './SidebarLink.vue'
import { t } from './text'

defineProps<{ title: string }>()
const sidebar = useSidebar()
</script>

<template>
  <nav :aria-label="title" class="flex flex-col gap-px">
    <SidebarLink :to="sidebar.wayBack" :icon="ArrowLeft">{{ t('back') }}</SidebarLink>
    <h2 class="mt-5 flex h-8 items-center px-2.5 text-xs font-medium text-tertiary">{{ title }}</h2>
    <slot />
  </nav>
</template>
