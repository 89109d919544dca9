<script setup lang="ts">
import type { TrafficEntry } from '@/api/types'
import { formatAgo, formatDateTime } from '@/i18n/format'
import UiAvatar from '@/ui/UiAvatar.vue'
import { titleOf } from './entry'
import TrafficStatus from './TrafficStatus.vue'

defineProps<{ entry: TrafficEntry }>()
</script>

<template>
  <li>
    <RouterLink
      :to="`/dashboard/traffic/${entry.id}`"
      class="flex items-center gap-3 px-4 py-3 transition-colors hover:bg-ghost focus-visible:rounded-lg focus-visible:-outline-offset-2"
    >
      <UiAvatar :name="entry.user_name || entry.user_email" class="max-sm:hidden" />
      <span class="min-w-0 flex-1">
        <span class="flex items-center justify-between gap-3">
          <bdi class="truncate text-sm font-medium">{{ titleOf(entry) }}</bdi>
          <TrafficStatus v-if="entry.status !== 'idle'" :status="entry.status" />
        </span>
        <span class="mt-0.5 flex justify-between gap-3 text-xs text-tertiary">
          <span class="truncate">{{ [entry.user_email, entry.model].filter(Boolean).join(' · ') }}</span>
          <time :datetime="entry.updated_at" :title="formatDateTime(entry.updated_at)" class="shrink-0">
            {{ formatAgo(entry.updated_at) }}
          </time>
        </span>
      </span>
    </RouterLink>
  </li>
</template>
