<script setup lang="ts">
import { ref } from 'vue'
import { t as account } from '@/account/text'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'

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
    <UiInput v-model.trim="draft" :label="account('name')" maxlength="100" autocomplete="off" required />
    <UiAlert v-if="submit.error">{{ errorText(submit.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="submit.busy">{{ action }}</UiButton>
    </template>
  </UiDialog>
</template>
