<script setup lang="ts">
import { Wrench } from '@lucide/vue'
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import type { ToolChoice } from '@/api/types'
import { t } from '../text'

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
  <button
    type="button"
    aria-haspopup="dialog"
    :aria-expanded="!!openAt"
    class="flex h-8 shrink-0 items-center gap-1.5 rounded-md px-2 text-sm transition-colors hover:bg-ghost hover:text-primary aria-expanded:bg-ghost"
    :class="{ all: 'text-secondary', some: 'text-info', unsupported: 'text-tertiary' }[state]"
    @click="toggle"
    @pointerenter="loadPopup"
    @focus="loadPopup"
  >
    <Wrench class="size-3.5" aria-hidden="true" />{{ t(`tools.${state}`) }}
  </button>
  <ToolPopup v-if="openAt" v-model="choice" :trigger="openAt" :is-supported @close="openAt = undefined" />
</template>
