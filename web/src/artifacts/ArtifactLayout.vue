<script setup lang="ts">
import { defineAsyncComponent, onUnmounted, watch } from 'vue'
import { useArtifacts } from './store'

const ArtifactPanel = defineAsyncComponent(() => import('./ArtifactPanel.vue'))

/** `conversationId` is left out until the conversation is stored. */
const { conversationId } = defineProps<{ conversationId?: string }>()
defineEmits<{ ask: [prompt: string] }>()

const artifacts = useArtifacts()
watch(() => conversationId, artifacts.follow, { immediate: true })
onUnmounted(() => artifacts.follow())
</script>

<template>
  <div class="flex min-h-0 flex-1">
    <div :inert="artifacts.covers" class="flex min-w-0 flex-1 flex-col"><slot /></div>
    <ArtifactPanel v-if="artifacts.current" :artifact="artifacts.current" @ask="$emit('ask', $event)" />
  </div>
</template>
