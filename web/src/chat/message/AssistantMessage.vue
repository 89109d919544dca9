<script setup lang="ts">
import { Clock } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import { liveReply } from '@/events/live'
import { currentParts, isUnfinished } from '@/events/overlay'
import { t } from '../text'
import BranchArrows from './BranchArrows.vue'
import { partComponents } from './parts'
import ReplyFailure from './ReplyFailure.vue'
import ReplyFooter from './ReplyFooter.vue'

const { message } = defineProps<{ message: Message; isQueued: boolean }>()

const isRunning = computed(() => isUnfinished(message))
const parts = computed(() => currentParts(message, isRunning.value ? liveReply(message.id) : undefined))
</script>

<template>
  <article data-role="assistant" :data-status="message.status" :aria-busy="isRunning" class="flex flex-col gap-2">
    <h2 class="sr-only">{{ t('message.assistant') }}</h2>
    <component
      :is="partComponents[part.type]"
      v-for="(part, index) in parts"
      :key="`${message.id} ${index}`"
      :part
      :is-growing="isRunning && index === parts.length - 1"
    />
    <ReplyFailure v-if="message.error || message.status === 'failed'" :message />

    <div class="-ml-2 flex min-h-8 flex-wrap items-center text-xs text-tertiary">
      <BranchArrows :message />
      <ReplyFooter v-if="!isRunning" :message />
      <span v-else-if="isQueued && !parts.length" class="flex items-center gap-1.5 px-2 text-sm">
        <Clock class="size-3.5" aria-hidden="true" />{{ t('message.queued') }}
      </span>
      <span
        v-else
        role="img"
        :aria-label="t('message.waiting')"
        class="mx-2 size-2.5 animate-pulse rounded-full bg-accent"
      />
    </div>
  </article>
</template>
