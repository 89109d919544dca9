<script setup lang="ts">
import type { Message } from '@/api/types'
import BranchArrows from '@/chat/message/BranchArrows.vue'
import ReplyParts from '@/chat/message/ReplyParts.vue'
import { t } from './text'

defineProps<{ message: Message }>()
</script>

<template>
  <article data-role="agent" class="flex flex-col">
    <h2 class="sr-only">{{ t('message.heading') }}</h2>
    <ReplyParts :key="message.id" :parts="message.parts" :is-running="false" />
    <BranchArrows :message class="-ml-2" />
  </article>
</template>
