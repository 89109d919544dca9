<script setup lang="ts">
import { Library, MessagesSquare, SquarePen, Workflow } from '@lucide/vue'
import { defineAsyncComponent, watch } from 'vue'
import { useRoute } from 'vue-router'
import { useSession } from '@/account/session'
import RecentChats from '@/conversations/RecentChats.vue'
import InboxLink from '@/inbox/InboxLink.vue'
import WorkspaceLinks from '@/workspace/WorkspaceLinks.vue'
import AppLinks from './AppLinks.vue'
import SearchButton from './SearchButton.vue'
import { useSidebar } from './sidebar'
import SidebarLink from './SidebarLink.vue'
import { t } from './text'

const PingsLink = defineAsyncComponent(() => import('@/pings/PingsLink.vue'))

const session = useSession()
const route = useRoute()
const sidebar = useSidebar()

watch(
  () => route.fullPath,
  (path) => (sidebar.wayBack = path),
  { immediate: true, flush: 'post' },
)
</script>

<template>
  <nav :aria-label="t('navigation')" class="flex flex-col gap-px">
    <SidebarLink to="/" :icon="SquarePen">{{ t('newChat') }}</SidebarLink>
    <SearchButton />
    <SidebarLink to="/chats" :icon="MessagesSquare">{{ t('allChats') }}</SidebarLink>
    <InboxLink />
    <PingsLink v-if="session.user?.admin" only-if-waiting />
    <WorkspaceLinks />
    <SidebarLink to="/knowledge" :icon="Library">{{ t('knowledge') }}</SidebarLink>
    <SidebarLink to="/workflows" :icon="Workflow">{{ t('workflows') }}</SidebarLink>
    <AppLinks />
    <RecentChats v-model:open="sidebar.recentOpen" class="mt-5" />
  </nav>
</template>
