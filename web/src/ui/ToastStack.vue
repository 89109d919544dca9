<script setup lang="ts">
import { CircleAlert, CircleCheck, X } from '@lucide/vue'
import { t } from './text'
import { dismiss, toasts } from './toast'
import UiIconButton from './UiIconButton.vue'
</script>

<template>
  <div aria-live="polite" class="pointer-events-none fixed inset-x-3 top-3 z-60 flex flex-col items-center gap-2">
    <div
      v-for="toast in toasts"
      :key="toast.text"
      :role="toast.tone === 'danger' ? 'alert' : 'status'"
      class="pointer-events-auto flex max-w-md animate-rise items-center gap-2.5 rounded-lg border bg-raised py-1.5 pr-1.5 pl-3.5 text-sm shadow-lg"
    >
      <CircleAlert v-if="toast.tone === 'danger'" class="size-4 shrink-0 text-danger" aria-hidden="true" />
      <CircleCheck v-else class="size-4 shrink-0 text-success" aria-hidden="true" />
      <p class="py-1 wrap-anywhere">{{ toast.text }}</p>
      <UiIconButton :icon="X" :label="t('dismiss')" size="sm" @click="dismiss(toast)" />
    </div>
  </div>
</template>
