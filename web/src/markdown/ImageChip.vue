<script setup lang="ts">
// An image is never loaded unasked: its address alone can carry a conversation's secrets to another host.
import { Image as ImageIcon } from '@lucide/vue'
import { computed } from 'vue'
import { safeUrl } from './links'
import { t } from './text'

const { address, isInLink } = defineProps<{ address: string; label: string; isInLink: boolean }>()

const url = computed(() => safeUrl(address))
const link = computed(() => {
  if (!url.value?.host || isInLink) return undefined
  const title = t('openImage', { host: url.value.host })
  return { href: url.value.href, target: '_blank', rel: 'noopener noreferrer nofollow', title }
})
</script>

<template>
  <component
    :is="link ? 'a' : 'span'"
    v-bind="link"
    class="chip inline-flex max-w-full items-center gap-1.5 rounded-md bg-ghost px-2 py-0.5 align-middle text-sm"
    :class="link && 'hover:bg-tertiary'"
  >
    <ImageIcon class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
    <span class="min-w-8 shrink-[99] truncate">{{ label || t('image') }}</span>
    <span v-if="url?.host" class="text-tertiary">{{ url.host }}</span>
  </component>
</template>
