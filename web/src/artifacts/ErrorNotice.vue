<script setup lang="ts">
import { Wrench } from '@lucide/vue'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'

defineProps<{ errors: string[] }>()
defineEmits<{ fix: [] }>()
</script>

<template>
  <div role="status" class="flex items-start gap-3 bg-warning py-2 pr-2 pl-4 text-sm">
    <details class="min-w-0 flex-1">
      <summary class="rounded-xs py-1.5 font-medium text-warning">{{ t('errors', { count: errors.length }) }}</summary>
      <ul tabindex="0" class="max-h-40 space-y-1 overflow-y-auto pb-1 font-mono text-xs wrap-anywhere">
        <li v-for="error in errors" :key="error">{{ error }}</li>
      </ul>
    </details>
    <UiButton size="sm" :icon="Wrench" @click="$emit('fix')">{{ t('fix') }}</UiButton>
  </div>
</template>
