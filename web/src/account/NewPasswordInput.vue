<script setup lang="ts">
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

defineProps<{ label: string }>()
const password = defineModel<string>({ required: true })
</script>

<template>
  <UiInput v-model="password" type="password" :label :hint="t('passwordHint')" autocomplete="new-password" required />
</template>
