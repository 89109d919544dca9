<script setup lang="ts">
import { Check, Copy } from '@lucide/vue'
import { ref } from 'vue'
import { t } from './text'
import { toast } from './toast'
import UiIconButton from './UiIconButton.vue'

const { text } = defineProps<{ text: string; label?: string }>()
const copied = ref(false)

async function copy() {
  try {
    await navigator.clipboard.writeText(text)
    copied.value = true
    setTimeout(() => (copied.value = false), 2000)
  } catch {
    toast(t('copyFailed'), 'danger')
  }
}
</script>

<template>
  <UiIconButton
    :icon="copied ? Check : Copy"
    :label="copied ? t('copied') : (label ?? t('copy'))"
    size="sm"
    @click="copy"
  />
</template>
