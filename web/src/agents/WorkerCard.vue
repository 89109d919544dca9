<script setup lang="ts">
import { Bot, CircleStop, ScrollText } from '@lucide/vue'
import { computed, defineAsyncComponent, ref, useTemplateRef } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Worker } from '@/api/types'
import { useOnlooker } from '@/chat/onlooker'
import { formatNumber } from '@/i18n/format'
import CallLine from '@/tools/call/CallLine.vue'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'
import WorkerStatus from './WorkerStatus.vue'

const WorkerTranscript = defineAsyncComponent(() => import('./WorkerTranscript.vue'))

const { worker } = defineProps<{ worker: Worker }>()

const onlooker = useOnlooker()
const transcriptButton = useTemplateRef<{ $el: HTMLElement }>('transcriptButton')
const showsTranscript = ref(false)
const isAtWork = computed(() => worker.status === 'running' || worker.status === 'waiting')
const name = computed(() => (worker.type === 'worker' ? t('worker') : t('workerOfType', { type: worker.type })))

const facts = computed(() => {
  const tokens = { used: formatNumber(worker.tokens_used), budget: formatNumber(worker.token_budget) }
  const spent = t(isAtWork.value && worker.token_budget ? 'tokensOf' : 'tokens', tokens)
  return `${t('calls', { count: worker.call_count })} · ${spent}`
})

const stop = useAction(() => {
  transcriptButton.value?.$el.focus() // The button that was pressed is about to go.
  return unwrap(api.POST('/workers/{id}/stop', { params: { path: { id: worker.id } } })).catch(toastError)
})
</script>

<template>
  <div
    role="group"
    :aria-label="`${name}: ${worker.task.slice(0, 100)}`"
    data-part="worker"
    :data-status="worker.status"
    class="my-1.5 rounded-xl border px-3 sm:px-4 pt-3 pb-1.5 text-sm"
  >
    <div class="flex items-center gap-2">
      <Bot class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
      <p class="flex-1 truncate font-medium">{{ name }}</p>
      <WorkerStatus :status="worker.status" />
    </div>
    <p dir="auto" class="mt-1.5 line-clamp-2 wrap-anywhere text-secondary">{{ worker.task }}</p>
    <div v-if="worker.calls.length" class="mt-1.5">
      <CallLine v-for="call in worker.calls" :key="call.id" :call />
    </div>
    <div class="mt-0.5 flex flex-wrap items-center justify-between gap-x-3">
      <p class="py-1 text-xs text-tertiary">{{ facts }}</p>
      <div class="-mx-3 flex">
        <UiButton
          ref="transcriptButton"
          variant="ghost"
          size="sm"
          :icon="ScrollText"
          aria-haspopup="dialog"
          @click="showsTranscript = true"
        >
          {{ t('transcript') }}
        </UiButton>
        <UiButton
          v-if="isAtWork && !onlooker"
          variant="ghost"
          size="sm"
          :icon="CircleStop"
          :busy="stop.busy"
          @click="stop.run()"
        >
          {{ t('stop') }}
        </UiButton>
      </div>
    </div>
    <WorkerTranscript v-if="showsTranscript" :worker :name @close="showsTranscript = false" />
  </div>
</template>
