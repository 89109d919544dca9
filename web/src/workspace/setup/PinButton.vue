<script setup lang="ts">
import { Pin } from '@lucide/vue'
import { changeAtOnce } from '@/ui/change'
import UiIconButton from '@/ui/UiIconButton.vue'
import { t } from '../text'
import { kinds, type TabProps } from './kinds'

const { kind, setup } = defineProps<TabProps>()

function toggle() {
  const change = { pinned: !setup.pinned }
  void changeAtOnce(kinds[kind].shelf().list, setup, change, kinds[kind].update(setup.id, change))
}
</script>

<template>
  <UiIconButton
    :icon="Pin"
    :label="t('pin', { name: setup.name })"
    :aria-pressed="setup.pinned"
    size="sm"
    class="aria-pressed:text-info aria-pressed:*:fill-current"
    @click="toggle"
  />
</template>
