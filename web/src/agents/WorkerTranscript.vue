<script setup lang="ts">
import { X } from '@lucide/vue'
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import { onUnmounted } from 'vue'
import type { Worker } from '@/api/types'
import MessageList from '@/chat/MessageList.vue'
import { useOnlooker } from '@/chat/onlooker'
import { useThread } from '@/chat/useThread'
import { t as ui } from '@/ui/text'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { t } from './text'
import TranscriptMessage from './TranscriptMessage.vue'
import WorkerStatus from './WorkerStatus.vue'

const { worker } = defineProps<{ worker: Worker; name: string }>()
defineEmits<{ close: [] }>()

const onlooker = useOnlooker()
const thread = (onlooker?.useThread ?? useThread)(() => worker.id)

const opener = document.activeElement
onUnmounted(() => opener instanceof HTMLElement && opener.focus())
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="fixed inset-0 z-40 animate-fade bg-scrim" />
      <DialogContent
        :aria-describedby="undefined"
        class="fixed inset-y-0 right-0 z-40 flex w-full max-w-2xl animate-fade flex-col bg-primary shadow-lg outline-none sm:border-l"
        @close-auto-focus.prevent
      >
        <div class="flex h-14 shrink-0 items-center gap-2.5 pr-2.5 pl-5">
          <DialogTitle class="truncate font-semibold">{{ name }}</DialogTitle>
          <WorkerStatus :status="worker.status" />
          <UiIconButton :icon="X" :label="ui('close')" class="ml-auto" @click="$emit('close')" />
        </div>
        <MessageList
          v-if="thread.phase.value === 'loading' || thread.phase.value === 'ready'"
          v-slot="{ message }"
          :thread
          :label="t('transcript')"
        >
          <TranscriptMessage :message />
        </MessageList>
        <UiError v-else class="m-auto" :error="thread.loadError.value" @retry="thread.refresh()" />
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>
