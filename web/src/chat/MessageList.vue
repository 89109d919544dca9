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
import { useLinkedMessage } from './useLinkedMessage'
import { useStretch } from './useStretch'

/** More messages are drawn when the reader is this close to the last of them. */
const LOAD_AHEAD_PX = 800
const LINKED = 'scroll-mt-12 rounded-lg bg-info outline-8 outline-offset-0 outline-(--color-background-info)'

const AgentMessage = defineAsyncComponent(() => import('@/agents/AgentMessage.vue'))

const { thread } = defineProps<{ thread: Thread; label?: string }>()
/** The default slot draws a message in another way than the chat does. */
defineSlots<{ default?(props: { message: Message }): unknown; after?(props: { message: Message }): unknown }>()

const viewport = useTemplateRef('viewport')
const content = useTemplateRef('content')
const messages = computed(() => thread.messages.value)
const stretch = useStretch(() => messages.value)
const { shown, standIn, hasEarlier, hasLater } = stretch
const { isFollowing, isAway, onScroll, holdInPlace, ...end } = useFollow(viewport, content, () => hasLater.value)
const hasOlder = computed(() => !standIn.value && (hasEarlier.value || !!thread.olderCursor.value))
const queued = computed(() => queuedReplyIds(messages.value))
const older = useAction(async () => {
  if (!hasEarlier.value) await thread.loadOlder()
  stretch.extendEarlier()
})
const linkedId = useLinkedMessage(thread, viewport, stretch, isFollowing)

const marks = ({ id }: Message) => (id === linkedId.value ? { tabindex: -1, 'aria-current': true, class: LINKED } : {})

function follow() {
  stretch.toEnd()
  end.follow()
}

function scrolled() {
  onScroll()
  if (!viewport.value || isFollowing.value || standIn.value) return
  const { scrollTop, scrollHeight, clientHeight } = viewport.value
  if (scrollTop < LOAD_AHEAD_PX && hasOlder.value && !older.busy && !older.error) void older.run()
  if (scrollHeight - clientHeight - scrollTop < LOAD_AHEAD_PX) stretch.extendLater()
}

// What the reader opens while nothing is being written should unfold below the pointer, not push the page up.
function clicked({ target }: Event) {
  const opens = target instanceof Element && target.closest('[data-unfolds]')
  if (opens && !messages.value.some(isWriting)) isFollowing.value = false
}

watch(
  () => shown.value[0]?.id,
  () => {
    const first = content.value?.querySelector('article')
    if (first) void holdInPlace(first)
  },
)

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
        <div v-if="hasOlder" class="text-center [overflow-anchor:none]">
          <UiButton variant="ghost" size="sm" :busy="older.busy" @click="older.run()">{{ t('list.older') }}</UiButton>
          <p v-if="older.error" role="alert" class="text-sm text-danger">{{ errorText(older.error) }}</p>
        </div>
        <!-- Siblings share a key, so the arrows keep the focus when they change the branch. -->
        <template v-for="message in shown" :key="message.sibling_ids[0] ?? message.id">
          <slot :message>
            <UserMessage v-if="message.role === 'user'" :message v-bind="marks(message)" />
            <AgentMessage v-else-if="message.role === 'agent'" :message v-bind="marks(message)" />
            <AssistantMessage v-else :message v-bind="marks(message)" :is-queued="queued.has(message.id)" />
          </slot>
          <slot name="after" :message />
        </template>
        <!-- Its height lets a linked message stand at the top before the later ones are here. -->
        <UiSkeleton v-if="standIn" :rows="4" :class="standIn.length > 0 && 'h-dvh'" />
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
