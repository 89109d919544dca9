<script setup lang="ts">
import { ref } from 'vue'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

const props = defineProps<{ title: string }>()
const emit = defineEmits<{ rename: [title: string]; close: [] }>()

const draft = ref(props.title)

function save() {
  emit('rename', draft.value.trim())
  emit('close')
}
</script>

<template>
  <UiDialog :title="t('rename.title')" @submit="save" @close="emit('close')">
    <UiInput v-model="draft" :label="t('rename.label')" hide-label maxlength="200" autocomplete="off" />
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :disabled="!draft.trim()">{{ ui('save') }}</UiButton>
    </template>
  </UiDialog>
</template>
