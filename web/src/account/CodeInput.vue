<script setup lang="ts">
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

defineProps<{ backup?: boolean }>()
const code = defineModel<string>({ required: true })
</script>

<template>
  <UiInput
    v-model="code"
    :label="t(backup ? 'code.backupLabel' : 'code.label')"
    :inputmode="backup ? 'text' : 'numeric'"
    :autocomplete="backup ? 'off' : 'one-time-code'"
    autocapitalize="none"
    spellcheck="false"
    maxlength="100"
    class="font-mono tracking-widest"
    required
  />
</template>
