<script setup lang="ts">
import { Bot, Mail } from '@lucide/vue'
import { computed } from 'vue'
import type { Part } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'
import UiFold from '@/ui/UiFold.vue'
import { t } from './text'

const { part } = defineProps<{ part: Part; isGrowing: boolean }>()

const isReport = computed(() => part.sender?.kind === 'report')
const label = computed(() => t(isReport.value ? `message.${part.sender?.outcome ?? 'done'}` : 'message.from'))
</script>

<template>
  <UiFold data-part="agent_message">
    <template #line>
      <component :is="isReport ? Bot : Mail" class="size-3.5 shrink-0" aria-hidden="true" />
      <span class="shrink-0" :class="part.sender?.outcome === 'failed' ? 'text-danger' : 'text-secondary'">
        {{ label }}
      </span>
      <bdi class="truncate">{{ part.sender?.name }}</bdi>
    </template>
    <MarkdownText :text="part.text" dir="auto" class="text-secondary" />
  </UiFold>
</template>
