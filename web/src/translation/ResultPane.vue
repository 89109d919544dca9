<script setup lang="ts">
import UiAlert from '@/ui/UiAlert.vue'
import UiCopyButton from '@/ui/UiCopyButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { failureText } from './failure'
import { writtenIn } from './languages'
import { t } from './text'
import type { useResult } from './useResult'

defineProps<{ result: ReturnType<typeof useResult> }>()
</script>

<template>
  <div class="flex min-w-0 flex-col rounded-xl border bg-secondary">
    <div
      role="region"
      tabindex="0"
      aria-live="polite"
      :aria-label="t('result')"
      class="h-44 overflow-y-auto rounded-t-xl p-4 -outline-offset-2 md:h-80"
    >
      <UiSkeleton v-if="result.isBusy" class="py-1.5!" />
      <UiAlert v-else-if="result.error">{{ failureText(result.error) }}</UiAlert>
      <p
        v-else-if="result.text"
        v-bind="writtenIn(result.language)"
        class="leading-relaxed wrap-anywhere whitespace-pre-wrap"
      >
        {{ result.text }}
      </p>
      <p v-else class="leading-relaxed text-tertiary">{{ t('resultHint') }}</p>
    </div>
    <div class="flex min-h-12 items-center gap-2 pr-2 pl-4">
      <p v-if="result.isTruncated" role="status" class="text-xs text-warning">{{ t('truncated') }}</p>
      <UiCopyButton v-if="result.text" :text="result.text" :label="t('copy')" class="ml-auto" />
    </div>
  </div>
</template>
