<script setup lang="ts">
import { ref } from 'vue'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import { entriesOf } from './entries'
import ProviderFailure from './ProviderFailure.vue'
import { t } from './text'

const props = defineProps<{ providerId: string }>()
const emit = defineEmits<{ saved: []; close: [] }>()

const modelId = ref('')

const add = useAction(async () => {
  await entriesOf(props.providerId).add(modelId.value)
  emit('saved')
  emit('close')
})
</script>

<template>
  <UiDialog :title="t('entries.add')" :description="t('entries.addHint')" @submit="add.run" @close="emit('close')">
    <UiInput
      v-model.trim="modelId"
      :label="t('entry.id')"
      autocomplete="off"
      autocapitalize="none"
      spellcheck="false"
      required
    />
    <ProviderFailure v-if="add.error" :error="add.error" />
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="add.busy">{{ t('entries.add') }}</UiButton>
    </template>
  </UiDialog>
</template>
