<script setup lang="ts">
import { ExternalLink } from '@lucide/vue'
import { computed } from 'vue'
import UiAlert from '@/ui/UiAlert.vue'
import { t } from './text'

const { address } = defineProps<{ address: string }>()

// The host is the browser's reading of the address, in ASCII, so it is where the click really leads.
const url = computed(() => {
  const parsed = URL.canParse(address) ? new URL(address) : undefined
  return parsed && ['http:', 'https:'].includes(parsed.protocol) ? parsed : undefined
})
</script>

<template>
  <template v-if="url">
    <a
      :href="url.href"
      target="_blank"
      rel="noopener noreferrer nofollow"
      class="flex items-center gap-3 rounded-md bg-ghost px-3 py-2.5 transition-colors hover:bg-tertiary"
    >
      <span class="min-w-0 flex-1 wrap-anywhere">
        <span class="block font-medium">{{ t('link.open', { host: url.host }) }}</span>
        <span class="mt-0.5 block text-xs text-tertiary">{{ url.href }}</span>
      </span>
      <ExternalLink class="size-4 shrink-0 text-secondary" aria-hidden="true" />
    </a>
    <UiAlert v-if="/(^|\.)xn--/.test(url.hostname)" tone="warning">{{ t('link.lookalike') }}</UiAlert>
  </template>
  <UiAlert v-else tone="warning">{{ t('link.invalid') }}</UiAlert>
</template>
