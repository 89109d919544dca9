<script setup lang="ts">
import { Plus } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import PageFrame from '@/shell/PageFrame.vue'
import UiButton from '@/ui/UiButton.vue'
import UiCardGrid from '@/ui/UiCardGrid.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import { t } from '../text'
import CreateDialog from './CreateDialog.vue'
import { kinds, type KindName } from './kinds'
import SetupCard from './SetupCard.vue'

const { kind } = defineProps<{ kind: KindName }>()

const creating = ref(false)
const list = computed(() => kinds[kind].shelf().list)

// A message in one of its chats moves a card up, and is no event of the card's own.
watch(list, (shown) => shown.loaded && shown.reload(), { immediate: true })
</script>

<template>
  <PageFrame :title="t(`${kind}.title`)" :description="t(`${kind}.description`)">
    <template #actions>
      <UiButton variant="primary" :icon="Plus" @click="creating = true">{{ t(`${kind}.new`) }}</UiButton>
    </template>
    <UiCardGrid :key="kind" :list :label="t(`${kind}.title`)" :search-label="t(`${kind}.search`)">
      <template #default="{ item }"><SetupCard :kind :setup="item" /></template>
      <template #empty>
        <UiEmpty :icon="kinds[kind].icon" :title="t(`${kind}.empty`)" :description="t(`${kind}.emptyHint`)" />
      </template>
    </UiCardGrid>
    <CreateDialog v-if="creating" :kind @close="creating = false" />
  </PageFrame>
</template>
