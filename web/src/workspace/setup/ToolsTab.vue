<script setup lang="ts">
import UiSwitch from '@/ui/UiSwitch.vue'
import EditForm from '../EditForm.vue'
import { usePreferences } from '../store'
import { t } from '../text'
import ToolsField from '../ToolsField.vue'
import { kinds, type Setup, type TabProps } from './kinds'

const { kind, setup } = defineProps<TabProps>()

const preferences = usePreferences()
const save = async (change: Pick<Setup, 'tools'>) => 'tools' in change && kinds[kind].setTools(setup, change.tools)
</script>

<template>
  <EditForm v-slot="{ draft }" :saved="{ tools: setup.tools }" :save>
    <UiSwitch
      :model-value="!!draft.tools"
      :label="t(`${kind}.ownTools`)"
      :hint="t(`${kind}.toolsHint`)"
      @update:model-value="draft.tools = $event ? (setup.tools ?? preferences.current?.tools ?? {}) : undefined"
    />
    <ToolsField v-if="draft.tools" v-model="draft.tools" />
  </EditForm>
</template>
