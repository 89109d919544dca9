<script setup lang="ts">
import { SlidersHorizontal } from '@lucide/vue'
import { defineAsyncComponent, ref, watch } from 'vue'
import { useSidebar } from '@/shell/sidebar'
import { useModels } from '../models'
import ModelButton from '../picker/ModelButton.vue'
import { t } from '../text'
import ToolbarButton from './ToolbarButton.vue'

const ToolbarDrawer = defineAsyncComponent(() => import('./ToolbarDrawer.vue'))

defineEmits<{ chosen: [] }>()
/** Further ToolbarButtons. On a phone they exist only while the drawer is open, so their state belongs outside them. */
defineSlots<{ default?(): unknown }>()
const model = defineModel<string>({ required: true })

const models = useModels()
const sidebar = useSidebar()
const isOpen = ref(false)
watch(
  () => sidebar.isDrawer,
  () => (isOpen.value = false),
)
</script>

<template>
  <template v-if="sidebar.isDrawer">
    <ToolbarButton
      :icon="SlidersHorizontal"
      :name="t('toolbar.title')"
      :aria-label="t('toolbar.open', { name: models.nameOf(model) })"
      aria-haspopup="dialog"
      :aria-expanded="isOpen"
      @click="isOpen = true"
    >
      {{ models.nameOf(model) }}
    </ToolbarButton>
    <ToolbarDrawer v-if="isOpen" @close="isOpen = false">
      <ModelButton v-model="model" />
      <slot />
    </ToolbarDrawer>
  </template>
  <template v-else>
    <ModelButton v-model="model" @chosen="$emit('chosen')" />
    <slot />
  </template>
</template>
