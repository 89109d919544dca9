<script setup lang="ts">
import type { Message } from '@/api/types'
import { textOf } from '@/chat/branch'
import ReplyParts from '@/chat/message/ReplyParts.vue'
import { isOpenCall } from '@/chat/message/runs'
import { useThread } from '@/chat/useThread'
import { replyParts } from '@/events/live'
import { isUnfinished } from '@/events/overlay'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from '../text'

const { conversationId } = defineProps<{ conversationId: string }>()

const thread = useThread(() => conversationId)

/** A retry sends the message before it again. */
function labelOf(message: Message) {
  const sent = thread.value.messages.value.filter(({ role }) => role === 'user')
  const before = sent[sent.indexOf(message) - 1]
  if (!before) return 'editor.prompt'
  return textOf(before) === textOf(message) ? 'run.retried' : 'run.sentBack'
}
</script>

<template>
  <UiSkeleton v-if="thread.phase.value === 'loading'" :rows="2" />
  <UiError v-else-if="thread.phase.value !== 'ready'" :error="thread.loadError.value" @retry="thread.refresh()" />
  <div v-else class="flex flex-col gap-3 text-sm">
    <template v-for="message in thread.messages.value" :key="message.id">
      <div v-if="message.role === 'user'" class="rounded-lg bg-ghost px-3.5 py-2.5">
        <h3 class="text-xs font-medium text-tertiary">{{ t(labelOf(message)) }}</h3>
        <p v-if="labelOf(message) !== 'run.retried'" dir="auto" class="mt-0.5 wrap-anywhere whitespace-pre-wrap">
          {{ textOf(message) }}
        </p>
      </div>
      <div v-else :data-status="message.status" class="flex flex-col gap-2">
        <ReplyParts :parts="replyParts(message)" :is-running="isUnfinished(message)" />
        <UiSpinner v-if="isUnfinished(message) && !replyParts(message).some(isOpenCall)" class="text-tertiary" />
      </div>
    </template>
  </div>
</template>
