<script setup lang="ts">
import {
  ArrowUpRight,
  Boxes,
  ChartNoAxesColumn,
  HeartPulse,
  MessagesSquare,
  ScrollText,
  Users,
  Workflow,
} from '@lucide/vue'
import PingsLink from '@/pings/PingsLink.vue'
import SectionSidebar from '@/shell/SectionSidebar.vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t as shell } from '@/shell/text'
import { t } from './text'
</script>

<template>
  <SectionSidebar :title="t('title')">
    <SidebarLink to="/dashboard/stats" :icon="ChartNoAxesColumn">{{ t('stats') }}</SidebarLink>
    <SidebarLink to="/dashboard/traffic" :icon="MessagesSquare">{{ t('traffic') }}</SidebarLink>
    <PingsLink />
    <SidebarLink to="/dashboard/users" :icon="Users">{{ t('users.title') }}</SidebarLink>
    <SidebarLink to="/dashboard/audit" :icon="ScrollText">{{ t('audit') }}</SidebarLink>
    <SidebarLink to="/dashboard/providers" :icon="Boxes">{{ t('providers') }}</SidebarLink>
    <SidebarLink to="/dashboard/health" :icon="HeartPulse">{{ t('health') }}</SidebarLink>
    <a
      href="/temporal/"
      target="_blank"
      class="relative flex h-9 items-center gap-2.5 rounded-md px-2.5 text-sm transition-colors hover:bg-ghost focus-visible:-outline-offset-2 max-md:h-10"
    >
      <Workflow class="size-4 shrink-0 text-secondary" aria-hidden="true" />
      <span class="flex-1 truncate">Temporal</span>
      <span class="sr-only">{{ shell('inNewTab') }}</span>
      <ArrowUpRight class="size-3.5 shrink-0 text-tertiary" aria-hidden="true" />
    </a>
  </SectionSidebar>
</template>
