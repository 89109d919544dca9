<script setup lang="ts">
import { CloudAlert, RotateCw } from '@lucide/vue'
import { errorText } from '@/api/problem'
import { t } from './text'
import UiButton from './UiButton.vue'
import UiEmpty from './UiEmpty.vue'

defineProps<{ error: unknown }>()
defineEmits<{ retry: [] }>()
</script>

<template>
  <UiEmpty role="alert" :icon="CloudAlert" :title="t('loadFailed')" :description="errorText(error)">
    <UiButton size="sm" :icon="RotateCw" @click="$emit('retry')">{{ t('retry') }}</UiButton>
  </UiEmpty>
</template>
