<script setup lang="ts">
import { useInstance } from '@/shell/instance'
import UiAlert from '@/ui/UiAlert.vue'
import { t } from './text'

defineProps<{ text?: string }>()
const instance = useInstance()
</script>

<template>
  <UiAlert v-if="!instance.info?.sends_mail" tone="warning">{{ text ?? t('noMail') }}</UiAlert>
</template>
