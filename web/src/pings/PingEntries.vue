<script setup lang="ts">
import { LifeBuoy } from '@lucide/vue'
import { formatDateTime } from '@/i18n/format'
import UiAvatar from '@/ui/UiAvatar.vue'
import UiBadge from '@/ui/UiBadge.vue'
import type { Entry } from './entries'
import PingStatus from './PingStatus.vue'
import { t } from './text'

defineProps<{ entries: Entry[] }>()
</script>

<template>
  <div class="mb-3 flex flex-col gap-4">
    <template v-for="entry in entries" :key="entry.key">
      <div v-if="entry.type === 'reply'" data-ping="reply" class="flex gap-3">
        <UiAvatar :name="entry.reply.staff_name ?? t('staff')" />
        <div class="min-w-0">
          <div class="flex min-h-8 flex-wrap items-center gap-x-2">
            <h2 class="text-sm font-medium wrap-anywhere">{{ entry.reply.staff_name ?? t('formerStaff') }}</h2>
            <UiBadge tone="info">{{ t('staff') }}</UiBadge>
            <time :datetime="entry.at" class="text-xs text-tertiary">{{ formatDateTime(entry.at) }}</time>
          </div>
          <p dir="auto" class="leading-relaxed wrap-anywhere whitespace-pre-wrap" v-text="entry.reply.text" />
        </div>
      </div>
      <div v-else-if="entry.type === 'called'" data-ping="called" class="rounded-lg border px-4 py-3">
        <div class="flex flex-wrap items-center gap-2">
          <LifeBuoy class="size-4 shrink-0 text-secondary" aria-hidden="true" />
          <h2 class="mr-auto text-sm font-medium">{{ t(entry.ping.by_assistant ? 'calledByAssistant' : 'called') }}</h2>
          <UiBadge v-if="entry.ping.shown">{{ t('shown') }}</UiBadge>
          <PingStatus :ping="entry.ping" />
        </div>
        <p
          dir="auto"
          class="mt-1.5 text-sm wrap-anywhere whitespace-pre-wrap text-secondary"
          v-text="entry.ping.reason"
        />
      </div>
      <p v-else data-ping="closed" class="text-center text-xs text-tertiary">
        {{ t(entry.ping.status === 'resolved' ? 'resolvedAt' : 'withdrawnAt', { when: formatDateTime(entry.at) }) }}
      </p>
    </template>
  </div>
</template>
