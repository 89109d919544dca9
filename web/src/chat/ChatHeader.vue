<script setup lang="ts">
import { SquarePen } from '@lucide/vue'
import { defineAsyncComponent, ref, watch } from 'vue'
import type { Conversation } from '@/api/types'
import { useArtifacts } from '@/artifacts/store'
import ConversationMenu from '@/conversations/ConversationMenu.vue'
import type { Place } from '@/conversations/place'
import { connected } from '@/events'
import { useSidebar } from '@/shell/sidebar'
import SidebarToggle from '@/shell/SidebarToggle.vue'
import { useTitle } from '@/shell/title'
import UiBadge from '@/ui/UiBadge.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { t } from './text'

const ArtifactsButton = defineAsyncComponent(() => import('@/artifacts/ArtifactsButton.vue'))
const PlaceLinks = defineAsyncComponent(() => import('@/workspace/PlaceLinks.vue'))

/** A break shorter than this heals before it is worth a word. */
const GRACE_MS = 1_500

const { conversation } = defineProps<{ conversation?: Conversation; place: Place; hasHeading: boolean }>()

useTitle(() => conversation?.title)

const artifacts = useArtifacts()
const sidebar = useSidebar()
const isReconnecting = ref(false)

watch(
  connected,
  (isConnected, _, onCleanup) => {
    isReconnecting.value = false
    if (isConnected) return
    const timer = setTimeout(() => (isReconnecting.value = true), GRACE_MS)
    onCleanup(() => clearTimeout(timer))
  },
  { immediate: true },
)
</script>

<template>
  <header class="flex h-14 shrink-0 items-center gap-1 px-2">
    <SidebarToggle />
    <PlaceLinks v-if="place.project_id || place.assistant_id" :place />
    <h1 v-if="hasHeading" :class="conversation ? 'truncate pl-1 md:pl-3 text-sm font-medium' : 'sr-only'">
      {{ conversation?.title || t('newChat') }}
    </h1>
    <ConversationMenu v-if="conversation" :conversation align="start" />
    <div role="status" class="ml-auto flex">
      <UiBadge v-if="isReconnecting" tone="warning" class="h-7 gap-1.5 px-2.5"
        ><UiSpinner />{{ t('reconnecting') }}</UiBadge
      >
    </div>
    <UiIconButton
      v-if="conversation && !sidebar.open"
      :icon="SquarePen"
      :label="t('newChat')"
      @click="$router.push('/')"
    />
    <slot />
    <ArtifactsButton v-if="artifacts.items.length" />
  </header>
</template>
