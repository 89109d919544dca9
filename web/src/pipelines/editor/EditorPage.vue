<script setup lang="ts">
import { computed } from 'vue'
import { useRoute } from 'vue-router'
import { api, unwrap } from '@/api/client'
import PageFrame from '@/shell/PageFrame.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { t as workflows } from '@/workflows/text'
import LoadFailure from '../LoadFailure.vue'
import { home, pipelinePath } from '../paths'
import { t } from '../text'
import { useLoaded } from '@/api/useLoaded'
import { draftOf, example } from './draft'
import PipelineForm from './PipelineForm.vue'

/** Without an id, it is a new pipeline: blank, the example, or a copy of the one that the query names. */
const { id } = defineProps<{ id?: string }>()

const { query } = useRoute()
const first = useLoaded(
  () => id,
  async () => {
    const source = id ?? query.copy
    if (typeof source !== 'string') return 'example' in query ? example() : draftOf()
    const pipeline = await unwrap(api.GET('/pipelines/{id}', { params: { path: { id: source } } }))
    return draftOf(id ? pipeline : { ...pipeline, name: t('copyOf', { name: pipeline.name }).slice(0, 100) })
  },
)
const parent = computed(() =>
  id ? { to: pipelinePath(id), label: t('agent') } : { to: home, label: workflows('sheets.title') },
)
</script>

<template>
  <PageFrame :title="t(id ? 'editor.editTitle' : 'editor.newTitle')" :parent>
    <LoadFailure v-if="first.error" :error="first.error" @retry="first.refresh" />
    <UiSkeleton v-else-if="!first.value" :rows="6" />
    <PipelineForm v-else :id :first="first.value" :cancel-to="parent.to" />
  </PageFrame>
</template>
