<script setup lang="ts">
import { nextTick, shallowRef, useTemplateRef } from 'vue'
import type { BuiltinTool, Service, ToolChoice } from '@/api/types'
import BuiltinPane from './BuiltinPane.vue'
import { withService } from './choice'
import OverviewPane from './OverviewPane.vue'
import ServicePane from './ServicePane.vue'

defineProps<{ agent?: 'pipeline' }>()
/** The slot shows below the overview. */
defineSlots<{ default?(): unknown }>()
const choice = defineModel<ToolChoice>({ required: true })

const overview = useTemplateRef('overview')
const opened = shallowRef<Service | BuiltinTool[]>()
let opener: Element | null

function open(pane: Service | BuiltinTool[]) {
  opener = document.activeElement
  opened.value = pane
}

async function goBack() {
  opened.value = undefined
  await nextTick()
  if (opener instanceof HTMLElement) opener.focus()
}

defineExpose({ focus: () => overview.value?.focus() })
</script>

<template>
  <div v-show="!opened" ref="overview" tabindex="-1" class="overflow-y-auto p-1.5 outline-none">
    <OverviewPane v-model="choice" :agent @open="open" />
  </div>
  <BuiltinPane v-if="Array.isArray(opened)" v-model="choice" :tools="opened" @back="goBack" />
  <ServicePane
    v-else-if="opened"
    :service="opened"
    :choice="choice.services?.[opened.id]"
    @change="choice = withService(choice, opened.id, $event)"
    @back="goBack"
  />
  <slot v-else />
</template>
