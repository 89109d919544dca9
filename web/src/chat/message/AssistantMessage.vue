<script setup lang="ts">
import { Clock } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import { replyParts } from '@/events/live'
import { isUnfinished } from '@/events/overlay'
import { isWriting } from '../branch'
import { t } from '../text'
import BranchArrows from './BranchArrows.vue'
import ReplyFailure from './ReplyFailure.vue'
import ReplyFooter from './ReplyFooter.vue'
import ReplyParts from './ReplyParts.vue'
import { isOpenCall } from './runs'

const { message } = defineProps<{ message: Message; isQueued: boolean }>()

const isRunning = computed(() => isUnfinished(message))
const parts = computed(() => replyParts(message))
</script>

<template>
  <article
    data-role="assistant"
    :data-status="message.status"
    :aria-busy="isWriting(message)"
    class="flex flex-col gap-2"
  >
    <h2 class="sr-only">{{ t('message.assistant') }}</h2>
    <ReplyParts :key="message.id" :parts :is-running />
    <ReplyFailure v-if="message.error || message.status === 'failed'" :message />

    <div class="-ml-2 flex min-h-8 flex-wrap items-center text-xs text-tertiary">
      <BranchArrows :message />
      <ReplyFooter v-if="!isRunning" :message />
      <span v-else-if="isQueued && !parts.length" class="flex items-center gap-1.5 px-2 text-sm">
        <Clock class="size-3.5" aria-hidden="true" />{{ t('message.queued') }}
      </span>
      <span
        v-else-if="!parts.some(isOpenCall)"
        role="img"
        :aria-label="t('message.waiting')"
        class="mx-2 size-2.5 animate-pulse rounded-full bg-accent"
      />
    </div>
  </article>
</template>
