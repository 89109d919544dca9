<script setup lang="ts">
import { Shield, VenetianMask, Wrench } from '@lucide/vue'
import { computed } from 'vue'
import type { AuditEntry } from '@/api/types'
import { language } from '@/i18n'
import type { Tone } from '@/ui/tones'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from './text'

const { entry } = defineProps<{ entry: AuditEntry }>()

const tones: Partial<Record<AuditEntry['outcome'], Tone>> = {
  done: 'success',
  error: 'danger',
  refused: 'danger',
  denied: 'warning',
  unknown: 'warning',
}

const isCall = computed(() => entry.kind === 'tool_call')
const icon = computed(() => (entry.impersonated ? VenetianMask : isCall.value ? Wrench : Shield))
const title = computed(() =>
  isCall.value ? [entry.service, entry.name].filter(Boolean).join(' · ') : t.find(`operation.${entry.name}`),
)
const who = computed(() => {
  const names = { admin: entry.admin_email || t('deleted'), user: entry.user_email || t('deleted') }
  if (entry.impersonated) return t('as', names)
  if (isCall.value) return names.user
  return entry.user_id ? t('on', names) : names.admin
})
const facts = computed(() =>
  [
    isCall.value && t.find(`origin.${entry.origin}`),
    t.find(`decision.${entry.decision}`),
    entry.detail,
    entry.cause && t('cause', { cause: entry.cause }),
  ].filter(Boolean),
)
const time = computed(() =>
  new Date(entry.created_at).toLocaleString(language.value, { dateStyle: 'medium', timeStyle: 'medium' }),
)
</script>

<template>
  <li class="flex gap-3 px-4 py-3">
    <span
      class="flex size-8 shrink-0 items-center justify-center rounded-full"
      :class="entry.impersonated ? 'bg-warning text-warning' : 'bg-tertiary text-secondary'"
    >
      <component :is="icon" class="size-4" aria-hidden="true" />
    </span>
    <div class="flex min-w-0 flex-1 gap-x-4 gap-y-1.5 max-sm:flex-col">
      <div class="min-w-0 flex-1 wrap-anywhere">
        <p class="flex flex-wrap items-baseline gap-x-2 text-sm font-medium">
          <span v-if="title">{{ title }}</span>
          <code v-if="!isCall" class="font-mono" :class="{ 'text-xs font-normal text-tertiary': title }">
            {{ entry.name }}
          </code>
        </p>
        <p class="mt-0.5 text-xs text-secondary">{{ who }}</p>
        <p v-if="facts.length" class="mt-0.5 text-xs text-tertiary">{{ facts.join(' · ') }}</p>
      </div>
      <div class="flex shrink-0 items-center gap-x-2 gap-y-1 sm:flex-col sm:items-end">
        <UiBadge :tone="tones[entry.outcome]">{{ t(`outcome.${entry.outcome}`) }}</UiBadge>
        <time :datetime="entry.created_at" class="text-xs text-tertiary tabular-nums">{{ time }}</time>
      </div>
    </div>
  </li>
</template>
