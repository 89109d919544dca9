<script setup lang="ts">
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

const password = defineModel<string>({ required: true })
</script>

<template>
  <UiInput v-model="password" type="password" :label="t('password')" autocomplete="current-password" required />
</template>
