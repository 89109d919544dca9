<script setup lang="ts">
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import { t } from '../text'
import { kinds, type KindName } from './kinds'

defineProps<{ kind: KindName }>()
</script>

<template>
  <UiEmpty :icon="kinds[kind].icon" :title="t(`${kind}.missing`)" :description="t('missingHint')">
    <UiButton :to="`/${kind}`" size="sm">{{ t(`${kind}.all`) }}</UiButton>
  </UiEmpty>
</template>
