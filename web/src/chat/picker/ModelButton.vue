<script setup lang="ts">
import { Cpu } from '@lucide/vue'
import ToolbarButton from '../composer/ToolbarButton.vue'
import { useModels } from '../models'
import { t } from '../text'
import ModelPicker from './ModelPicker.vue'

const emit = defineEmits<{ chosen: [] }>()
const model = defineModel<string>({ required: true })

const models = useModels()

function choose(chosen: string) {
  model.value = chosen
  emit('chosen')
}
</script>

<template>
  <ModelPicker v-slot="trigger" :current="model" @choose="choose">
    <ToolbarButton
      v-bind="trigger"
      :icon="Cpu"
      :name="t('toolbar.model')"
      :aria-label="t('picker.current', { name: models.nameOf(model) })"
    >
      {{ models.nameOf(model) }}
    </ToolbarButton>
  </ModelPicker>
</template>
