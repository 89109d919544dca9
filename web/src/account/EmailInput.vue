<script setup lang="ts">
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

const email = defineModel<string>({ required: true })
</script>

<!-- Not type="email": browsers refuse addresses that the server accepts, such as jörg@example.com. -->
<template>
  <UiInput
    v-model.trim="email"
    :label="t('email')"
    inputmode="email"
    autocomplete="username"
    autocapitalize="none"
    spellcheck="false"
    required
  />
</template>
