<script setup lang="ts">
import { Hand } from '@lucide/vue'
import { computed } from 'vue'
import type { Conversation } from '@/api/types'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from './text'

const { conversation } = defineProps<{ conversation: Conversation }>()

const mark = computed(() => {
  if (conversation.status !== 'idle') return conversation.status
  return conversation.unread ? 'unread' : undefined
})
</script>

<template>
  <span
    v-if="mark"
    role="img"
    :aria-label="t(`mark.${mark}`)"
    :title="t(`mark.${mark}`)"
    class="grid size-4 shrink-0 place-items-center"
  >
    <UiSpinner v-if="mark === 'running'" class="size-3.5! text-tertiary" />
    <Hand v-else-if="mark === 'waiting'" class="size-3.5 text-warning" aria-hidden="true" />
    <span v-else class="size-2 rounded-full bg-accent" />
  </span>
</template>
