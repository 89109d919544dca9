<script setup lang="ts">
// Tells a screen reader when a reply starts and ends. The text is not live, or every token would be read out.
import { ref, watch } from 'vue'
import type { Message } from '@/api/types'
import { isUnfinished } from '@/events/overlay'
import { t } from './text'

const { messages } = defineProps<{ messages: Message[] }>()

const announcement = ref('')

watch(
  () => messages.find(isUnfinished)?.id,
  (runningId, formerId) => {
    const status = messages.find((message) => message.id === formerId)?.status
    const hasEnded = status === 'done' || status === 'stopped' || status === 'failed'
    announcement.value = [hasEnded && t(`announce.${status}`), runningId && t('announce.answering')]
      .filter(Boolean)
      .join(' ')
  },
)
</script>

<template>
  <p role="status" class="sr-only">{{ announcement }}</p>
</template>
