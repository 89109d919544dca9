<script setup lang="ts">
import { LifeBuoy } from '@lucide/vue'
import { computed, ref } from 'vue'
import type { Ping } from '@/api/types'
import UiIconButton from '@/ui/UiIconButton.vue'
import PingDialog from './PingDialog.vue'
import { t } from './text'

const { ping } = defineProps<{ conversationId: string; ping?: Ping }>()
defineEmits<{ change: [] }>()

const isOpen = ref(false)
const news = computed(() => {
  const reply = ping?.replies.at(-1)
  if (reply) return `${reply.staff_name ?? t('staff')}: ${reply.text}`
  return ping ? t(`status.${ping.status}`, { name: ping.staff_name ?? '' }) : ''
})
</script>

<template>
  <div class="relative flex">
    <UiIconButton :icon="LifeBuoy" :label="t(ping ? 'yours' : 'call')" @click="isOpen = true" />
    <span v-if="ping" class="pointer-events-none absolute top-1 right-1 size-2 rounded-full bg-accent" />
    <span aria-live="polite" class="sr-only">{{ news }}</span>
    <PingDialog v-if="isOpen" :conversation-id :ping @change="$emit('change')" @close="isOpen = false" />
  </div>
</template>
