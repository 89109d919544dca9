<script setup lang="ts">
import { ChevronRight, Inbox } from '@lucide/vue'
import { computed, useTemplateRef } from 'vue'
import { useConversations } from '@/conversations/store'
import { t as chats } from '@/conversations/text'
import ReviewCard from '@/pipelines/review/ReviewCard.vue'
import PageFrame from '@/shell/PageFrame.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ApprovalCard from './cards/ApprovalCard.vue'
import { provideFocusFallback } from './cards/focus'
import QuestionCard from './cards/QuestionCard.vue'
import NotificationSwitch from './NotificationSwitch.vue'
import { placeOf } from './place'
import { useInbox, type InboxItem } from './store'
import { t } from './text'

const inbox = useInbox()
const conversations = useConversations()
const list = useTemplateRef('list')
provideFocusFallback(() => list.value)

function titleOf(item: InboxItem): string {
  if (item.type === 'review') return item.name
  return conversations.byId.get(item.conversation_id ?? '')?.title || item.conversation_title || chats('untitled')
}

const groups = computed(() => {
  const byPlace = new Map<string | undefined, { title: string; items: InboxItem[] }>()
  for (const item of inbox.items) {
    const group = byPlace.get(placeOf(item)) ?? { title: titleOf(item), items: [] }
    group.items.push(item)
    byPlace.set(placeOf(item), group)
  }
  return byPlace
})
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')">
    <div ref="list" tabindex="-1" class="flex flex-col gap-8 outline-none">
      <section v-for="[place, { title, items }] in groups" :key="place ?? ''" class="flex flex-col gap-1">
        <h2 class="flex text-sm font-medium">
          <RouterLink
            v-if="place"
            :to="place"
            class="flex min-h-7 min-w-0 items-center gap-1 rounded-sm hover:underline"
          >
            <span class="truncate">{{ title }}</span>
            <ChevronRight class="size-3.5 shrink-0 text-tertiary" aria-hidden="true" />
          </RouterLink>
          <template v-else>{{ t('noChat') }}</template>
        </h2>
        <template v-for="item in items" :key="item.id">
          <ApprovalCard v-if="item.type === 'approval'" :approval="item" />
          <QuestionCard v-else-if="item.type === 'question'" :question="item" />
          <ReviewCard v-else :review="item" />
        </template>
      </section>
      <UiError v-if="inbox.error" :error="inbox.error" @retry="inbox.load" />
      <UiSkeleton v-else-if="!inbox.loaded" :rows="4" />
      <UiEmpty v-else-if="!groups.size" :icon="Inbox" :title="t('empty')" :description="t('emptyHint')" />
    </div>
    <NotificationSwitch class="border-t pt-6" />
  </PageFrame>
</template>
