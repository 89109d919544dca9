<script setup lang="ts">
import { Bot, Check, ChevronDown, Download, Maximize2, Minimize2, Pencil, X } from '@lucide/vue'
import { computed } from 'vue'
import type { Artifact, ArtifactVersion } from '@/api/types'
import { formatDateTime } from '@/i18n/format'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import { downloadItems } from './downloads'
import { artifactItems, kindIcons } from './kinds'
import { useArtifacts } from './store'
import { t } from './text'

const { artifact, number, version } = defineProps<{ artifact: Artifact; number: number; version?: ArtifactVersion }>()

const artifacts = useArtifacts()

const history = computed(() =>
  artifact.history.toReversed().map((entry) => ({
    label: `${t(entry.call_id ? 'version' : 'yourVersion', { number: entry.number })} · ${formatDateTime(entry.created_at)}`,
    icon: entry.number === number ? Check : entry.call_id ? Bot : Pencil,
    select: () =>
      (artifacts.shown = { id: artifact.id, version: entry.number < artifact.version ? entry.number : undefined }),
  })),
)
const others = computed(() => artifactItems(artifacts.items, ({ id }) => (artifacts.shown = { id })))
</script>

<template>
  <div class="flex h-14 shrink-0 items-center gap-0.5 border-b border-tertiary pr-2 pl-4">
    <component
      :is="kindIcons[artifact.kind]"
      class="mr-2 size-4 shrink-0 text-tertiary max-sm:hidden"
      aria-hidden="true"
    />
    <component :is="artifacts.covers ? 'h1' : 'h2'" dir="auto" class="truncate text-sm font-medium">
      {{ version?.title ?? artifact.title }}
    </component>
    <UiMenu v-if="others.length > 1" v-slot="trigger" :label="t('all')" :items="others">
      <UiIconButton v-bind="trigger" :icon="ChevronDown" :label="t('switch')" size="sm" />
    </UiMenu>
    <div class="min-w-1 flex-1" />
    <UiMenu v-if="!artifacts.isEditing" v-slot="trigger" :label="t('history')" :items="history" align="end">
      <button
        v-bind="trigger"
        type="button"
        :title="t('history')"
        class="h-9 shrink-0 rounded-md px-2 text-sm font-medium text-tertiary tabular-nums transition hover:bg-ghost hover:text-primary"
      >
        <span class="sr-only">{{ `${t('history')}: ` }}</span>v{{ number }}
      </button>
    </UiMenu>
    <slot />
    <UiMenu
      v-if="version"
      v-slot="trigger"
      :label="t('download')"
      :items="downloadItems(artifact, version)"
      align="end"
    >
      <UiIconButton v-bind="trigger" :icon="Download" :label="t('download')" />
    </UiMenu>
    <UiIconButton
      v-if="!artifacts.isSheet"
      :icon="artifacts.isFull ? Minimize2 : Maximize2"
      :label="t(artifacts.isFull ? 'leaveFullScreen' : 'fullScreen')"
      @click="artifacts.isFull = !artifacts.isFull"
    />
    <UiIconButton :icon="X" :label="t('close')" @click="artifacts.close()" />
  </div>
</template>
