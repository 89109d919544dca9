<script setup lang="ts">
import type { BuiltinTool, ToolChoice } from '@/api/types'
import { describeBuiltin } from '../builtins'
import { t } from '../text'
import { withBuiltins } from './choice'
import PaneHeader from './PaneHeader.vue'
import ToolOption from './ToolOption.vue'

const { tools } = defineProps<{ tools: BuiltinTool[] }>()
defineEmits<{ back: [] }>()
const choice = defineModel<ToolChoice>({ required: true })

function switchAll(on: boolean) {
  const names = tools.map(({ name }) => name)
  choice.value = withBuiltins(choice.value, names, on)
}
</script>

<template>
  <PaneHeader :title="t('picker.builtins')" @back="$emit('back')" @switch-all="switchAll" />
  <ul class="overflow-y-auto p-1.5">
    <ToolOption
      v-for="{ name, description } in tools"
      :key="name"
      :name="describeBuiltin(name)?.label ?? name"
      :description="describeBuiltin(name)?.hint ?? description"
      :model-value="!choice.builtins_off?.includes(name)"
      @update:model-value="choice = withBuiltins(choice, [name], $event)"
    />
  </ul>
</template>
