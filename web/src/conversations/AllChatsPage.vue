<script setup lang="ts">
import { MessagesSquare, Plus, SearchX } from '@lucide/vue'
import { computed, onUnmounted, onWatcherCleanup, ref, watch } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { usePages } from '@/api/pages'
import { onEvent } from '@/events'
import { formatAgo, formatDateTime } from '@/i18n/format'
import PageFrame from '@/shell/PageFrame.vue'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ConversationMark from './ConversationMark.vue'
import ConversationMenu from './ConversationMenu.vue'
import { useConversations } from './store'
import { t } from './text'
import { titleOf } from './title'

const route = useRoute()
const router = useRouter()
const conversations = useConversations()

// The filter is kept in the address, so that Back from a chat returns to the same list.
const typed = ref(String(route.query.q ?? ''))
const query = ref(typed.value.trim())
const list = usePages((cursor) => conversations.list({ limit: 50, cursor, q: query.value || undefined }))

watch(typed, () => {
  const pause = setTimeout(() => (query.value = typed.value.trim()), 200)
  onWatcherCleanup(() => clearTimeout(pause))
})
watch(query, (q) => Promise.all([list.reload(), router.replace({ query: q ? { q } : {} })]))
onUnmounted(onEvent('resync', () => void list.reload()))

// Rows come from the store, so they follow renames and deletions; unfiltered, new chats join at the top.
const rows = computed(() => {
  const found = [...(query.value ? [] : conversations.recent), ...list.items]
  return [...new Set(found.map(({ id }) => id))].flatMap((id) => conversations.byId.get(id) ?? [])
})
</script>

<template>
  <PageFrame :title="t('all.title')">
    <template #actions>
      <UiButton to="/" variant="primary" :icon="Plus">{{ t('all.new') }}</UiButton>
    </template>
    <div class="-mt-2 flex flex-col gap-4">
      <UiInput
        v-model="typed"
        type="search"
        :label="t('all.filter')"
        :placeholder="t('all.filter')"
        hide-label
        maxlength="200"
      />
      <ul v-if="list.loaded && rows.length" :aria-label="t('all.title')" :aria-busy="list.busy">
        <li
          v-for="conversation in rows"
          :key="conversation.id"
          class="flex items-center rounded-md pr-2 hover:bg-ghost"
        >
          <RouterLink
            :to="`/c/${conversation.id}`"
            class="flex min-h-12 min-w-0 flex-1 gap-x-4 rounded-md px-3 py-2 text-sm max-sm:flex-col sm:items-center"
          >
            <span class="flex min-w-0 flex-1 items-center gap-2">
              <span class="truncate" :class="{ 'font-semibold': conversation.unread }">{{
                titleOf(conversation)
              }}</span>
              <ConversationMark :conversation />
            </span>
            <time
              :datetime="conversation.updated_at"
              :title="formatDateTime(conversation.updated_at)"
              class="text-xs text-tertiary"
            >
              {{ formatAgo(conversation.updated_at) }}
            </time>
          </RouterLink>
          <ConversationMenu :conversation />
        </li>
      </ul>
      <UiError v-if="list.error" :error="list.error" @retry="list.retry" />
      <UiSkeleton v-else-if="!list.loaded" :rows="6" class="px-3" />
      <UiButton v-else-if="list.cursor" :busy="list.busy" class="self-center" @click="list.more">{{
        ui('showMore')
      }}</UiButton>
      <template v-else-if="!rows.length && !list.busy">
        <UiEmpty
          v-if="query"
          :icon="SearchX"
          :title="t('all.noMatch', { query })"
          :description="t('all.noMatchHint')"
        />
        <UiEmpty v-else :icon="MessagesSquare" :title="t('all.empty')" :description="t('all.emptyHint')" />
      </template>
    </div>
  </PageFrame>
</template>
