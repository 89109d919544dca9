<script setup lang="ts">
import { nextTick, onUnmounted, ref, useTemplateRef, watch } from 'vue'
import type { Artifact } from '@/api/types'
import ArtifactView from './ArtifactView.vue'
import PanelDivider from './PanelDivider.vue'
import { useArtifacts } from './store'

const SHARE_KEY = 'planchat.artifact.share'

const { artifact } = defineProps<{ artifact: Artifact }>()
const emit = defineEmits<{ ask: [prompt: string] }>()

const artifacts = useArtifacts()
const root = useTemplateRef('root')
const share = ref(Number(localStorage.getItem(SHARE_KEY)) || 58)
watch(share, () => localStorage.setItem(SHARE_KEY, String(share.value)))

const isFocusLost = () => document.activeElement === document.body || !!document.activeElement?.closest('[inert]')

// A panel that opens by itself leaves the focus in the composer, unless it covers that.
watch([root, () => artifacts.opener], () => artifacts.opener && root.value?.focus(), { flush: 'post' })
watch([root, () => artifacts.covers], () => artifacts.covers && isFocusLost() && root.value?.focus(), { flush: 'post' })
watch(
  () => artifact.id,
  () => setTimeout(() => isFocusLost() && root.value?.focus()), // The menu that switched has gone with its button.
)

onUnmounted(async () => {
  const { opener } = artifacts
  artifacts.opener = undefined
  artifacts.isEditing = false
  await nextTick()
  const target = opener instanceof HTMLElement && opener.isConnected ? opener : document.getElementById('artifacts')
  if (isFocusLost()) target?.focus()
})

function leave() {
  if (artifacts.isFull) artifacts.isFull = false
  else if (!artifacts.isEditing) artifacts.close()
}

function ask(prompt: string) {
  if (artifacts.isSheet) artifacts.close()
  artifacts.isFull = false
  emit('ask', prompt)
}
</script>

<template>
  <!-- One element is the panel, the sheet and the full screen, since a page would start anew if its frame moved. -->
  <section
    ref="root"
    tabindex="-1"
    data-panel="artifact"
    :role="artifacts.covers ? 'dialog' : undefined"
    :aria-label="artifact.title"
    class="flex flex-col bg-primary outline-none"
    :class="
      artifacts.covers
        ? 'fixed inset-0 z-35 animate-fade'
        : 'relative max-w-[calc(100%-22rem)] min-w-88 shrink-0 border-l'
    "
    :style="artifacts.covers ? undefined : { width: `${share}%` }"
    @keydown.esc.stop="leave"
  >
    <PanelDivider v-if="!artifacts.covers" v-model="share" />
    <ArtifactView :key="artifact.id" :artifact @ask="ask" />
  </section>
</template>
