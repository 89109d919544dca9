<script setup lang="ts">
import { Code, Pencil } from '@lucide/vue'
import { computed, defineAsyncComponent, nextTick, ref, useTemplateRef, watch } from 'vue'
import type { Artifact } from '@/api/types'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ArtifactEditor from './ArtifactEditor.vue'
import { useDraft } from './draft'
import ErrorNotice from './ErrorNotice.vue'
import PanelHeader from './PanelHeader.vue'
import { useArtifacts } from './store'
import { t } from './text'
import { reportVersion, saveVersion, useVersion } from './useVersion'

/** Each gets `artifact` and `version`. One that can fail emits `report` once it knows. */
const views = {
  markdown: defineAsyncComponent(() => import('./kinds/DocumentView.vue')),
  spreadsheet: defineAsyncComponent(() => import('./kinds/SpreadsheetView.vue')),
  mermaid: defineAsyncComponent(() => import('./kinds/DiagramView.vue')),
  html: defineAsyncComponent(() => import('./kinds/PageView.vue')),
}
const PageSource = defineAsyncComponent(() => import('./kinds/PageSource.vue'))

const { artifact } = defineProps<{ artifact: Artifact }>()
defineEmits<{ ask: [prompt: string] }>()

const artifacts = useArtifacts()
const editButton = useTemplateRef<{ $el: HTMLElement }>('editButton')
const number = computed(() => artifacts.shown?.version ?? artifact.version)
const isOld = computed(() => number.value < artifact.version)
const { version, error, load } = useVersion(artifact.id, () => number.value)
const showsSource = ref(false)

const draft = useDraft(artifact.id)
watch(draft, () => (artifacts.isEditing = !!draft.value), { immediate: true, flush: 'post' })

const errors = ref<string[]>([])
watch(version, () => (errors.value = []))

function report(found: string[]) {
  errors.value = found
  if (version.value) reportVersion(artifact.id, version.value.number, found).catch(() => undefined) // The notice shows them anyway.
}

async function showNewest(saved = artifact) {
  artifacts.merge(saved)
  artifacts.shown = { id: artifact.id }
  draft.value = undefined
  await nextTick()
  editButton.value?.$el.focus()
}

const restore = useAction(() =>
  saveVersion(artifact.id, { base: artifact.version, restore: number.value }).then(showNewest, toastError),
)
</script>

<template>
  <PanelHeader :artifact :number :version>
    <UiIconButton
      v-if="artifact.kind === 'html'"
      ref="editButton"
      :icon="Code"
      :label="t('source')"
      :aria-pressed="showsSource"
      class="aria-pressed:bg-ghost aria-pressed:text-primary"
      @click="showsSource = !showsSource"
    />
    <UiIconButton
      v-else-if="!draft && !isOld"
      ref="editButton"
      :icon="Pencil"
      :label="t('edit')"
      @click="version && (draft = { base: version.number, text: version.content })"
    />
  </PanelHeader>

  <ArtifactEditor v-if="draft" v-model="draft" :artifact :original="version?.content" @done="showNewest" />
  <template v-else>
    <div v-if="isOld" class="flex flex-wrap items-center gap-x-2 gap-y-1 bg-secondary py-2 pr-2 pl-4 text-sm">
      <p role="status" class="flex-1 whitespace-nowrap text-secondary">
        {{ t('older', { number, newest: artifact.version }) }}
      </p>
      <UiButton size="sm" variant="ghost" @click="showNewest()">{{ t('showNewest') }}</UiButton>
      <UiButton size="sm" :busy="restore.busy" @click="restore.run()">{{ t('restore') }}</UiButton>
    </div>
    <ErrorNotice v-else-if="errors.length" :errors @fix="$emit('ask', t('fixPrompt', { name: artifact.name }))" />

    <UiError v-if="error" class="m-auto" :error @retry="load" />
    <UiSkeleton v-else-if="!version" class="m-6" :rows="5" />
    <template v-else>
      <PageSource v-if="showsSource" :version />
      <div v-show="!showsSource" class="flex min-h-0 flex-1 flex-col">
        <component :is="views[artifact.kind]" v-bind="{ artifact, version }" @report="report" />
      </div>
    </template>
  </template>
</template>
