<script setup lang="ts">
import { ref, shallowRef, useTemplateRef, watch } from 'vue'
import type { Artifact, ArtifactVersion } from '@/api/types'
import HostFrame from '@/pages/HostFrame.vue'
import { toastError } from '@/ui/toast'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import type { Values } from '../runtime/boot'
import { useArtifacts } from '../store'
import { pageDocument } from './document'
import { usePageState } from './usePageState'

/** The runtime keeps to these by itself, but a page's own script can post what it likes. */
const MAX_ERRORS = 10
const MAX_REPORTS = MAX_ERRORS + 1

const { artifact, version } = defineProps<{ artifact: Artifact; version: ArtifactVersion }>()
const emit = defineEmits<{ report: [errors: string[]] }>()

const artifacts = useArtifacts()
const frame = useTemplateRef('frame')
const { state, error, load, set } = usePageState(artifact.id)
const html = shallowRef<string>()
const reloads = ref(0)
let reports = 0

// The document has the state of its first moment. Later changes are sent in, and reload nothing.
watch([() => version, () => !state.value, reloads], () => {
  html.value = state.value && pageDocument(version, state.value)
  reports = 0
})

const sendState = () => state.value && frame.value?.notify('planchat/state', state.value)
watch(state, sendState)

const methods = {
  'planchat/set': (params: unknown) =>
    set((params as { set: Values }).set).catch((failure: unknown) => {
      toastError(failure)
      throw failure
    }),
  'planchat/report': (params: unknown) => {
    const errors = (params as { errors: unknown[] }).errors.slice(0, MAX_ERRORS)
    if (++reports <= MAX_REPORTS)
      emit(
        'report',
        errors.map((text) => String(text).slice(0, 500)),
      )
    return {}
  },
}
</script>

<template>
  <HostFrame
    v-if="html"
    ref="frame"
    :key="`${version.number}/${reloads}`"
    :page-id="artifact.id"
    :version="version.number"
    :title="version.title"
    :html
    :methods
    :mode="artifacts.isFull ? 'fullscreen' : 'inline'"
    fill
    @ready="sendState"
    @reload="reloads++"
    @mode="artifacts.isFull = $event === 'fullscreen'"
  />
  <UiError v-else-if="error" class="m-auto" :error @retry="load" />
  <UiSkeleton v-else class="m-6" :rows="5" />
</template>
