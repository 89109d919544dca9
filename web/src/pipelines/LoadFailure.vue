<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { ApiError } from '@/api/problem'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import { t } from './text'

defineProps<{ error: unknown }>()
defineEmits<{ retry: [] }>()
</script>

<template>
  <UiEmpty
    v-if="error instanceof ApiError && [404, 422].includes(error.status)"
    :icon="SearchX"
    :title="t('gone')"
    :description="t('goneHint')"
  />
  <UiError v-else :error @retry="$emit('retry')" />
</template>
