<script setup lang="ts">
import { Settings2 } from '@lucide/vue'
import { nextTick, shallowRef, useTemplateRef } from 'vue'
import type { BuiltinTool, Service, ToolChoice } from '@/api/types'
import UiPickerPopup from '@/ui/UiPickerPopup.vue'
import { t } from '../text'
import BuiltinPane from './BuiltinPane.vue'
import { withService } from './choice'
import OverviewPane from './OverviewPane.vue'
import ServicePane from './ServicePane.vue'

const { trigger } = defineProps<{ trigger: HTMLElement; isSupported: boolean; agent?: 'pipeline' }>()
const emit = defineEmits<{ close: [] }>()
const choice = defineModel<ToolChoice>({ required: true })

const overview = useTemplateRef('overview')
const opened = shallowRef<Service | BuiltinTool[]>()
let opener: Element | null

// The side is chosen once, or the list would hop over its button as its length changes.
const side = trigger.getBoundingClientRect().top > innerHeight * 0.6 ? 'top' : 'bottom'

function open(pane: Service | BuiltinTool[]) {
  opener = document.activeElement
  opened.value = pane
}

async function goBack() {
  opened.value = undefined
  await nextTick()
  if (opener instanceof HTMLElement) opener.focus()
}

// The list is still loading, and the first thing to take the focus would be the link below it.
function focusList(event: Event) {
  if (!overview.value) return
  event.preventDefault()
  overview.value.focus()
}
</script>

<template>
  <UiPickerPopup :trigger :side :label="t('title')" @auto-focus="focusList" @close="emit('close')">
    <p v-if="!isSupported" class="p-4 text-secondary">{{ t('picker.unsupported') }}</p>
    <div v-else v-show="!opened" ref="overview" tabindex="-1" class="overflow-y-auto p-1.5 outline-none">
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
    <RouterLink
      v-else
      :to="isSupported ? '/settings/tools' : '/settings/models'"
      class="flex h-10 shrink-0 items-center gap-2.5 rounded-b-lg border-t px-4 text-secondary -outline-offset-2 hover:text-primary"
    >
      <Settings2 class="size-4" aria-hidden="true" />{{ t(isSupported ? 'picker.manage' : 'picker.models') }}
    </RouterLink>
  </UiPickerPopup>
</template>
