<script setup lang="ts">
import { Scan, Workflow, ZoomIn, ZoomOut } from '@lucide/vue'
import { ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { Artifact, ArtifactVersion } from '@/api/types'
import { drawDiagram, type Diagram } from '@/markdown/diagram'
import { isDark } from '@/ui/theme'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { t } from '../text'

const ZOOM_STEP = 1.3

const { version } = defineProps<{ artifact: Artifact; version: ArtifactVersion }>()
const emit = defineEmits<{ report: [errors: string[]] }>()

const image = useTemplateRef('image')
const diagram = shallowRef<Diagram>()
const hasFailed = ref(false)
/** In pixels. Without one, the diagram fits the panel. */
const width = ref<number>()

const zoom = (factor: number) => (width.value = Math.min(12_000, Math.max(120, (image.value?.width ?? 0) * factor)))

watch(
  [() => version, isDark],
  async (_, __, onCleanup) => {
    let isStale = false
    onCleanup(() => (isStale = true))
    const drawn = (await drawDiagram({ source: version.content, isDark: isDark.value })) ?? {
      error: 'Drawing it did not finish.',
    }
    if (isStale) return
    diagram.value = 'url' in drawn ? drawn : undefined
    hasFailed.value = !diagram.value
    emit('report', 'error' in drawn ? [drawn.error] : [])
  },
  { immediate: true },
)
</script>

<template>
  <div v-if="diagram" class="relative flex min-h-0 flex-1">
    <div tabindex="0" class="flex min-w-0 flex-1 overflow-auto p-6 -outline-offset-2">
      <img
        ref="image"
        :src="diagram.url"
        :alt="version.title"
        :width="width ?? diagram.width"
        class="m-auto"
        :class="width ? 'max-w-none' : 'max-h-full object-contain'"
      />
    </div>
    <div class="absolute right-4 bottom-4 flex rounded-lg border bg-raised p-0.5 shadow-sm">
      <UiIconButton :icon="ZoomOut" :label="t('zoomOut')" size="sm" @click="zoom(1 / ZOOM_STEP)" />
      <UiIconButton :icon="Scan" :label="t('zoomToFit')" size="sm" @click="width = undefined" />
      <UiIconButton :icon="ZoomIn" :label="t('zoomIn')" size="sm" @click="zoom(ZOOM_STEP)" />
    </div>
  </div>
  <UiEmpty v-else-if="hasFailed" class="m-auto" :icon="Workflow" :title="t('diagramFailed')" />
  <UiSkeleton v-else class="m-6" />
</template>
