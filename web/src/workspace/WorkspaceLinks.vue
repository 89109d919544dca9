<script setup lang="ts">
import { Bot, Folder } from '@lucide/vue'
import { computed, watch } from 'vue'
import ConversationMark from '@/conversations/ConversationMark.vue'
import { pathOf } from '@/conversations/place'
import { useConversations } from '@/conversations/store'
import { titleOf } from '@/conversations/title'
import { useInbox } from '@/inbox/store'
import SidebarLink from '@/shell/SidebarLink.vue'
import { t } from '@/shell/text'

const inbox = useInbox()
const conversations = useConversations()

// Recent chats leaves out those of projects, so one that waits for the user is flagged here.
const waitingIds = computed(() => [...new Set(inbox.calls.flatMap((item) => item.conversation_id ?? []))])
const waiting = computed(() =>
  waitingIds.value.flatMap((id) => conversations.byId.get(id) ?? []).filter((chat) => chat.project_id),
)

watch(
  waitingIds,
  (ids) => Promise.allSettled(ids.filter((id) => !conversations.byId.has(id)).map(conversations.load)),
  {
    immediate: true,
  },
)
</script>

<template>
  <SidebarLink to="/projects" :icon="Folder">{{ t('projects') }}</SidebarLink>
  <RouterLink
    v-for="conversation in waiting"
    :key="conversation.id"
    :to="pathOf(conversation)"
    class="flex h-8 items-center gap-2 rounded-md pr-2.5 pl-9 text-sm text-secondary hover:bg-ghost focus-visible:-outline-offset-2 max-md:h-10"
  >
    <span class="flex-1 truncate">{{ titleOf(conversation) }}</span>
    <ConversationMark :conversation />
  </RouterLink>
  <SidebarLink to="/assistants" :icon="Bot">{{ t('assistants') }}</SidebarLink>
</template>
