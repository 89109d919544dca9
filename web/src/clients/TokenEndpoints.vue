<script setup lang="ts">
import type { ClientSettings } from '@/api/types'
import UiCommand from '@/ui/UiCommand.vue'
import { t } from './text'

defineProps<{ settings: ClientSettings }>()
</script>

<template>
  <dl class="text-sm">
    <dt class="mb-1.5 font-medium">{{ t('token.chat') }}</dt>
    <dd><UiCommand :text="settings.chat_url" /></dd>
    <dt class="mt-3 mb-1.5 font-medium">{{ t('token.services') }}</dt>
    <dd><UiCommand :text="settings.connector_url" /></dd>
  </dl>
</template>
