<script setup lang="ts">
import type { Question } from './confirm'
import { t } from './text'
import UiButton from './UiButton.vue'
import UiDialog from './UiDialog.vue'

defineProps<{ question: Question }>()
defineEmits<{ answer: [agreed: boolean] }>()
</script>

<template>
  <UiDialog
    role="alertdialog"
    :title="question.title"
    :description="question.description"
    @close="$emit('answer', false)"
    @submit="$emit('answer', true)"
  >
    <template #actions>
      <UiButton @click="$emit('answer', false)">{{ t('cancel') }}</UiButton>
      <UiButton type="submit" variant="danger">{{ question.action ?? t('delete') }}</UiButton>
    </template>
  </UiDialog>
</template>
