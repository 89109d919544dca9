<script setup lang="ts">
import { PanelRight } from '@lucide/vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { useArtifacts } from './store'
import { t } from './text'

const artifacts = useArtifacts()

function toggle() {
  const [latest] = artifacts.items
  if (artifacts.current) artifacts.close()
  else if (latest) artifacts.open(latest.id)
}
</script>

<template>
  <UiIconButton
    id="artifacts"
    :icon="PanelRight"
    :label="t('all')"
    :aria-expanded="!!artifacts.current"
    @click="toggle"
  />
</template>
