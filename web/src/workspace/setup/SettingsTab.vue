<script setup lang="ts">
import { computed } from 'vue'
import UiInput from '@/ui/UiInput.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import EditForm from '../EditForm.vue'
import ModelSelect from '../ModelSelect.vue'
import { t } from '../text'
import AvatarField from './AvatarField.vue'
import { kinds, type TabProps } from './kinds'

const { setup } = defineProps<TabProps>()

const saved = computed(() => {
  const { name, description, model, avatar = '' } = setup
  return { name, description, model, avatar }
})
</script>

<template>
  <EditForm v-slot="{ draft }" :saved :save="(change) => kinds[kind].update(setup.id, change)">
    <UiInput v-model="draft.name" :label="t('name')" required maxlength="100" autocomplete="off" />
    <UiTextarea v-model="draft.description" :label="t('description')" :limit="500" rows="3" />
    <AvatarField v-if="kind === 'assistants'" v-model="draft.avatar" :name="draft.name" />
    <ModelSelect v-model="draft.model" :unset="t('model.inherit')" :hint="t('model.hint')" />
  </EditForm>
</template>
