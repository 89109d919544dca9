<script setup lang="ts">
import { Library } from '@lucide/vue'
import { computed, defineAsyncComponent, shallowRef } from 'vue'
import ToolbarButton from '@/chat/composer/ToolbarButton.vue'
import type { Thread } from '@/chat/thread'
import { useBases } from '../store'
import { t } from '../text'
import { useChoice } from './useChoice'

const loadPopup = () => import('./KnowledgePopup.vue')
const KnowledgePopup = defineAsyncComponent(loadPopup)

const { thread, projectId } = defineProps<{ thread: Thread; projectId?: string }>()

const { ids, scope, choose, overridesProject } = useChoice(
  () => thread,
  () => projectId,
)
const openAt = shallowRef<HTMLElement>()

// A chat without bases does not load the list.
const names = computed(() => ids.value.flatMap((id) => useBases().byId.get(id)?.name ?? []))
const label = computed(() =>
  names.value.length > 1 ? t('picker.several', { count: names.value.length }) : names.value[0],
)

function toggle(event: Event) {
  openAt.value = openAt.value ? undefined : (event.currentTarget as HTMLElement)
}
</script>

<template>
  <ToolbarButton
    :icon="Library"
    :name="t('picker.name')"
    :tone="label ? 'chosen' : undefined"
    :aria-label="label ? t('picker.chosen', { label }) : t('picker.name')"
    aria-haspopup="dialog"
    :aria-expanded="!!openAt"
    class="not-in-data-drawer:max-w-48"
    @click="toggle"
    @pointerenter="loadPopup"
    @focus="loadPopup"
  >
    <span v-if="label">{{ label }}</span>
    <span v-else class="in-data-drawer:sr-only">{{ t('picker.name') }}</span>
  </ToolbarButton>
  <KnowledgePopup
    v-if="openAt"
    :trigger="openAt"
    :ids
    :scope
    :overrides-project
    @choose="choose"
    @close="openAt = undefined"
  />
</template>
