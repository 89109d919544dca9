<script setup lang="ts">
import { ChevronRight, Inbox } from '@lucide/vue'
import { computed, useTemplateRef } from 'vue'
import { useConversations } from '@/conversations/store'
import { t as chats } from '@/conversations/text'
import PageFrame from '@/shell/PageFrame.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ApprovalCard from './cards/ApprovalCard.vue'
import { provideFocusFallback } from './cards/focus'
import QuestionCard from './cards/QuestionCard.vue'
import NotificationSwitch from './NotificationSwitch.vue'
import { useInbox, type InboxItem } from './store'
import { t } from './text'

const inbox = useInbox()
const conversations = useConversations()
const list = useTemplateRef('list')
provideFocusFallback(() => list.value)

const groups = computed(() => {
  const byChat = new Map<string | null, { title: string; items: InboxItem[] }>()
  for (const item of inbox.items) {
    const title = conversations.byId.get(item.conversation_id ?? '')?.title || item.conversation_title
    const group = byChat.get(item.conversation_id) ?? { title: title || chats('untitled'), items: [] }
    group.items.push(item)
    byChat.set(item.conversation_id, group)
  }
  return byChat
})
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')">
    <div ref="list" tabindex="-1" class="flex flex-col gap-8 outline-none">
      <section v-for="[id, { title, items }] in groups" :key="id ?? ''" class="flex flex-col gap-1">
        <h2 class="flex text-sm font-medium">
          <RouterLink
            v-if="id"
            :to="`/c/${id}`"
            class="flex min-h-7 min-w-0 items-center gap-1 rounded-sm hover:underline"
          >
            <span class="truncate">{{ title }}</span>
            <ChevronRight class="size-3.5 shrink-0 text-tertiary" aria-hidden="true" />
          </RouterLink>
          <template v-else>{{ t('noChat') }}</template>
        </h2>
        <template v-for="item in items" :key="item.id">
          <ApprovalCard v-if="item.type === 'approval'" :approval="item" />
          <QuestionCard v-else :question="item" />
        </template>
      </section>
      <UiError v-if="inbox.error" :error="inbox.error" @retry="inbox.load" />
      <UiSkeleton v-else-if="!inbox.loaded" :rows="4" />
      <UiEmpty v-else-if="!groups.size" :icon="Inbox" :title="t('empty')" :description="t('emptyHint')" />
    </div>
    <NotificationSwitch class="border-t pt-6" />
  </PageFrame>
</template>
