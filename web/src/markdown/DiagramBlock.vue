<script setup lang="ts">
import { Code, Workflow } from '@lucide/vue'
import { ref, shallowRef, watch } from 'vue'
import { isDark } from '@/ui/theme'
import UiIconButton from '@/ui/UiIconButton.vue'
import CodeFrame from './CodeFrame.vue'
import { drawDiagram, type Diagram } from './diagram'
import { t } from './text'

const { source } = defineProps<{ source: string }>()

const diagram = shallowRef<Diagram>()
const hasFailed = ref(false)
const showsSource = ref(false)

watch(
  [() => source, isDark],
  async ([text, dark], _, onCleanup) => {
    let isStale = false
    onCleanup(() => (isStale = true))
    const drawn = await drawDiagram({ source: text, isDark: dark })
    if (isStale) return
    diagram.value = drawn && 'url' in drawn ? drawn : undefined
    hasFailed.value = !diagram.value
  },
  { immediate: true },
)
</script>

<template>
  <CodeFrame label="mermaid" :code="source">
    <template v-if="diagram" #actions>
      <UiIconButton
        :icon="showsSource ? Workflow : Code"
        :label="t(showsSource ? 'showDiagram' : 'showSource')"
        size="sm"
        @click="showsSource = !showsSource"
      />
    </template>
    <!-- A wide diagram shrinks only as far as it stays readable, and then scrolls. -->
    <div v-if="diagram && !showsSource" tabindex="0" class="overflow-x-auto rounded-lg px-4 pb-4">
      <img
        :src="diagram.url"
        :alt="t('diagram')"
        :width="diagram.width"
        :height="diagram.height"
        :style="{ minWidth: `${diagram.width * 0.6}px` }"
        class="mx-auto"
      />
    </div>
    <pre v-else tabindex="0"><code>{{ source }}</code></pre>
    <p v-if="hasFailed" class="px-4 pb-3 text-xs text-tertiary">{{ t('diagramFailed') }}</p>
  </CodeFrame>
</template>
