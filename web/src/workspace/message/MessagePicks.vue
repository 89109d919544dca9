<script setup lang="ts">
import { SquareSlash } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import UiFold from '@/ui/UiFold.vue'
import AssistantAvatar from '../AssistantAvatar.vue'
import { useAssistants } from '../store'
import { t } from '../text'

const { message } = defineProps<{ message: Message }>()

const assistant = computed(() => message.assistant_id && useAssistants().byId.get(message.assistant_id))
</script>

<template>
  <div class="mb-1 flex max-w-[85%] flex-col items-end">
    <p v-if="assistant" class="flex h-7 max-w-full items-center gap-1.5 text-sm text-tertiary">
      <AssistantAvatar :assistant size="sm" />
      <span class="truncate">{{ t('message.to', { name: assistant.name }) }}</span>
    </p>
    <UiFold v-if="message.prompt" class="flex max-w-full flex-col items-end">
      <template #line>
        <SquareSlash class="size-4 shrink-0" aria-hidden="true" />
        <span class="truncate">{{ [message.prompt.title, message.prompt.service].filter(Boolean).join(' · ') }}</span>
      </template>
      <p dir="auto" class="wrap-anywhere whitespace-pre-wrap text-secondary">{{ message.prompt.content }}</p>
    </UiFold>
  </div>
</template>
