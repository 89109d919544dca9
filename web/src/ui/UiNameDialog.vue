<script setup lang="ts">
import { ref } from 'vue'
import { errorText } from '@/api/problem'
import { useAction } from './action'
import { t } from './text'
import UiAlert from './UiAlert.vue'
import UiButton from './UiButton.vue'
import UiDialog from './UiDialog.vue'
import UiInput from './UiInput.vue'

const props = defineProps<{ title: string; action: string; name?: string; save: (name: string) => Promise<unknown> }>()
const emit = defineEmits<{ close: [] }>()

const draft = ref(props.name ?? '')

const submit = useAction(async () => {
  await props.save(draft.value)
  emit('close')
})
</script>

<template>
  <UiDialog :title @submit="submit.run" @close="emit('close')">
    <UiInput v-model.trim="draft" :label="t('name')" maxlength="100" autocomplete="off" required />
    <UiAlert v-if="submit.error">{{ errorText(submit.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="submit.busy">{{ action }}</UiButton>
    </template>
  </UiDialog>
</template>
