<script setup lang="ts">
import type { Preset } from '@/api/types'
import ProviderMark from './ProviderMark.vue'
import { useProviders } from './store'
import { t } from './text'

defineEmits<{ choose: [preset: Preset] }>()
const providers = useProviders()
</script>

<template>
  <div class="grid grid-cols-[repeat(auto-fill,minmax(9.5rem,1fr))] gap-2">
    <button
      v-for="preset in providers.offeredPresets"
      :key="preset.id"
      type="button"
      class="flex items-center gap-2.5 rounded-lg border p-2 text-left text-sm font-medium transition-colors hover:border-primary hover:bg-ghost"
      @click="$emit('choose', preset)"
    >
      <ProviderMark :preset />
      {{ preset.id === 'custom' ? t('form.custom') : preset.name }}
    </button>
  </div>
</template>
