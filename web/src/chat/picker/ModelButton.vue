<script setup lang="ts">
import { ChevronDown } from '@lucide/vue'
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
    <button
      type="button"
      v-bind="trigger"
      :aria-label="t('picker.current', { name: models.nameOf(model) })"
      class="flex h-8 min-w-0 items-center gap-1 rounded-md px-2 text-sm text-secondary transition-colors hover:bg-ghost hover:text-primary aria-expanded:bg-ghost"
    >
      <span class="truncate">{{ models.nameOf(model) }}</span>
      <ChevronDown class="size-3.5 shrink-0" aria-hidden="true" />
    </button>
  </ModelPicker>
</template>
