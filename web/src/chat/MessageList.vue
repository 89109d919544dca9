<script setup lang="ts">
import { ArrowDown } from '@lucide/vue'
import { computed, defineAsyncComponent, useTemplateRef, watch } from 'vue'
import { errorText } from '@/api/problem'
import type { Message } from '@/api/types'
import { useAction } from '@/ui/action'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { isWriting, queuedReplyIds } from './branch'
import AssistantMessage from './message/AssistantMessage.vue'
import UserMessage from './message/UserMessage.vue'
import { t } from './text'
import type { Thread } from './thread'
import { useFollow } from './useFollow'

/** Older messages are fetched when the reader is this close to the top. */
const LOAD_AHEAD_PX = 800

const AgentMessage = defineAsyncComponent(() => import('@/agents/AgentMessage.vue'))

const { thread } = defineProps<{ thread: Thread; label?: string }>()
/** The slot draws a message in another way than the chat does. */
defineSlots<{ default?(props: { message: Message }): unknown }>()

const viewport = useTemplateRef('viewport')
const content = useTemplateRef('content')
const { isFollowing, isAway, onScroll, follow, holdInPlace } = useFollow(viewport, content)
const messages = computed(() => thread.messages.value)
const queued = computed(() => queuedReplyIds(messages.value))
const older = useAction(() => thread.loadOlder())

function scrolled() {
  onScroll()
  const isNearTop = !isFollowing.value && (viewport.value?.scrollTop ?? 0) < LOAD_AHEAD_PX
  if (isNearTop && thread.olderCursor.value && !older.busy && !older.error) void older.run()
}

// What the reader opens while nothing is being written should unfold below the pointer, not push the page up.
function clicked({ target }: Event) {
  const opens = target instanceof Element && target.closest('[data-unfolds]')
  if (opens && !messages.value.some(isWriting)) isFollowing.value = false
}

watch(thread.olderCursor, () => {
  const first = content.value?.querySelector('article')
  if (first) void holdInPlace(first)
})

defineExpose({ follow })
</script>

<template>
  <div class="relative min-h-0 flex-1">
    <div
      ref="viewport"
      role="region"
      tabindex="0"
      :aria-label="label ?? t('list.label')"
      class="relative h-full overflow-x-hidden overflow-y-auto -outline-offset-2 sm:[scrollbar-gutter:stable_both-edges]"
      :class="isFollowing && '[overflow-anchor:none]'"
      @scroll.passive="scrolled"
      @click="clicked"
    >
      <div ref="content" class="mx-auto flex max-w-3xl flex-col gap-3 px-5 pt-4 pb-8">
        <UiSkeleton v-if="thread.phase.value === 'loading'" :rows="4" />
        <div v-if="thread.olderCursor.value" class="text-center [overflow-anchor:none]">
          <UiButton variant="ghost" size="sm" :busy="older.busy" @click="older.run()">{{ t('list.older') }}</UiButton>
          <p v-if="older.error" role="alert" class="text-sm text-danger">{{ errorText(older.error) }}</p>
        </div>
        <!-- Siblings share a key, so the arrows keep the focus when they change the branch. -->
        <template v-for="message in messages" :key="message.sibling_ids[0] ?? message.id">
          <slot :message>
            <UserMessage v-if="message.role === 'user'" :message />
            <AgentMessage v-else-if="message.role === 'agent'" :message />
            <AssistantMessage v-else :message :is-queued="queued.has(message.id)" />
          </slot>
        </template>
      </div>
    </div>
    <div class="pointer-events-none absolute inset-x-3 top-0 h-4 bg-linear-to-b from-(--color-background-primary)" />
    <div class="pointer-events-none absolute inset-x-3 bottom-0 h-6 bg-linear-to-t from-(--color-background-primary)" />
    <div
      v-if="isAway"
      class="absolute bottom-3 left-1/2 flex -translate-x-1/2 animate-fade overflow-hidden rounded-full border bg-raised shadow-md"
    >
      <UiIconButton :icon="ArrowDown" :label="t('list.toEnd')" class="rounded-full!" @click="follow" />
    </div>
  </div>
</template>
