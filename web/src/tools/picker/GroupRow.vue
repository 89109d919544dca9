<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import UiBadge from '@/ui/UiBadge.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { t } from '../text'

/** `narrowing` says which part of the group is on, if not all. */
defineProps<{ name: string; description: string; narrowing?: string; isOn: boolean }>()
defineEmits<{ switch: [on: boolean]; open: [] }>()
</script>

<template>
  <li class="flex items-center gap-2 pr-2.5">
    <button
      type="button"
      class="flex min-h-12 min-w-0 flex-1 items-center gap-2 rounded-md px-2.5 py-1.5 text-left -outline-offset-2 hover:bg-ghost"
      @click="$emit('open')"
    >
      <span class="min-w-0 flex-1">
        <span class="block truncate font-medium" :class="!isOn && 'text-tertiary'">{{ name }}</span>
        <span class="block truncate text-xs text-tertiary">{{ description }}</span>
      </span>
      <UiBadge v-if="isOn && narrowing" tone="info">{{ narrowing }}</UiBadge>
      <ChevronRight class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
    </button>
    <UiSwitch
      :model-value="isOn"
      :label="t('picker.use', { name })"
      hide-label
      @update:model-value="$emit('switch', $event)"
    />
  </li>
</template>
