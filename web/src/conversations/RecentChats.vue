<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { t as ui } from '@/ui/text'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ConversationMark from './ConversationMark.vue'
import ConversationMenu from './ConversationMenu.vue'
import { useConversations } from './store'
import { t } from './text'
import { titleOf } from './title'

const open = defineModel<boolean>('open', { required: true })

const conversations = useConversations()
if (!conversations.loaded) void conversations.loadRecent()
</script>

<template>
  <div>
    <h2>
      <button
        type="button"
        :aria-expanded="open"
        class="flex h-8 w-full items-center gap-1 rounded-md px-2.5 text-xs font-medium text-tertiary hover:text-primary focus-visible:-outline-offset-2"
        @click="open = !open"
      >
        {{ t('recent.title') }}
        <ChevronRight class="size-3.5 transition-transform" :class="{ 'rotate-90': open }" aria-hidden="true" />
      </button>
    </h2>
    <template v-if="open">
      <ul v-if="conversations.recent.length" :aria-label="t('recent.title')" class="flex flex-col gap-px">
        <li
          v-for="conversation in conversations.recent"
          :key="conversation.id"
          class="group flex items-center rounded-md pr-0.5 transition-colors hover:bg-ghost has-aria-expanded:bg-ghost has-aria-[current]:bg-tertiary"
        >
          <RouterLink
            :to="`/c/${conversation.id}`"
            class="flex h-9 min-w-0 flex-1 items-center gap-2 rounded-md pr-2 pl-2.5 text-sm focus-visible:-outline-offset-2 max-md:h-10"
          >
            <span class="flex-1 truncate" :class="{ 'font-semibold': conversation.unread }">{{
              titleOf(conversation)
            }}</span>
            <ConversationMark :conversation />
          </RouterLink>
          <ConversationMenu
            :conversation
            align="start"
            class="overflow-hidden group-focus-within:w-8! group-hover:w-8! aria-expanded:w-8! [@media(hover:hover)]:w-0"
          />
        </li>
      </ul>
      <p v-else-if="conversations.loaded" class="px-2.5 py-1.5 text-sm text-tertiary">{{ t('recent.empty') }}</p>
      <p v-else-if="conversations.error" role="alert" class="px-2.5 py-1.5 text-sm text-secondary">
        {{ t('recent.failed') }}
        <button type="button" class="link" @click="conversations.loadRecent">{{ ui('retry') }}</button>
      </p>
      <UiSkeleton v-else :rows="5" class="px-2.5" />
    </template>
  </div>
</template>
