<script setup lang="ts">
import { Wrench } from '@lucide/vue'
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import type { ToolChoice } from '@/api/types'
import { t } from '../text'
import ToolbarButton from './ToolbarButton.vue'

const loadPopup = () => import('@/tools/picker/ToolPopup.vue')
const ToolPopup = defineAsyncComponent(loadPopup)

const { isSupported } = defineProps<{ isSupported: boolean }>()
const choice = defineModel<ToolChoice>({ required: true })

const openAt = shallowRef<HTMLElement>()
const state = computed(() => {
  if (!isSupported) return 'unsupported'
  return Object.keys(choice.value.services ?? {}).length || choice.value.builtins_off?.length ? 'some' : 'all'
})

function toggle(event: Event) {
  openAt.value = openAt.value ? undefined : (event.currentTarget as HTMLElement)
}
</script>

<template>
  <ToolbarButton
    :icon="Wrench"
    :name="t('toolbar.tools')"
    :tone="({ all: undefined, some: 'chosen', unsupported: 'off' } as const)[state]"
    aria-haspopup="dialog"
    :aria-expanded="!!openAt"
    @click="toggle"
    @pointerenter="loadPopup"
    @focus="loadPopup"
  >
    <span :class="state === 'all' && 'in-data-drawer:sr-only'">{{ t(`tools.${state}`) }}</span>
  </ToolbarButton>
  <ToolPopup v-if="openAt" v-model="choice" :trigger="openAt" :is-supported @close="openAt = undefined" />
</template>
