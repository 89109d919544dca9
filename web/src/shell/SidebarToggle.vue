<script setup lang="ts">
import { PanelLeft } from '@lucide/vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { useSidebar } from './sidebar'
import { t } from './text'

const sidebar = useSidebar()
</script>

<template>
  <UiIconButton
    v-if="!sidebar.open"
    id="open-sidebar"
    :icon="PanelLeft"
    :label="t('openSidebar')"
    @click="sidebar.toggle"
  />
</template>
