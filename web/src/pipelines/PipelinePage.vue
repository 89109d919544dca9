<script setup lang="ts">
import { Copy, Ellipsis, Eye, Pencil, Play, Trash2 } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import { confirm } from '@/ui/confirm'
import { toastError } from '@/ui/toast'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { t as workflows } from '@/workflows/text'
import LoadFailure from './LoadFailure.vue'
import { home, pipelinePath } from './paths'
import RunList from './run/RunList.vue'
import StartDialog from './run/StartDialog.vue'
import { t } from './text'
import { useLoaded } from '@/api/useLoaded'

const { id } = defineProps<{ id: string }>()

const router = useRouter()
const pipeline = useLoaded(
  () => id,
  (id) => unwrap(api.GET('/pipelines/{id}', { params: { path: { id } } })),
)
const starting = ref(false)

async function remove() {
  const title = t('deleteTitle', { name: pipeline.value?.name ?? '' })
  if (!(await confirm({ title, description: t('deleteHint') }))) return
  await unwrap(api.DELETE('/pipelines/{id}', { params: { path: { id } } })).then(() => router.push(home), toastError)
}

const menu = computed(() => [
  { label: t('duplicate'), icon: Copy, select: () => router.push(`${home}/new?copy=${id}`) },
  { label: t('delete'), icon: Trash2, danger: true, select: remove },
])
</script>

<template>
  <PageFrame :title="pipeline.value?.name ?? t('agent')" :parent="{ to: home, label: workflows('sheets.title') }">
    <template v-if="pipeline.value" #actions>
      <UiButton variant="primary" :icon="Play" @click="starting = true">{{ t('start.open') }}</UiButton>
      <UiMenu v-slot="trigger" :label="t('options')" :items="menu" align="end">
        <UiIconButton v-bind="trigger" :icon="Ellipsis" :label="t('options')" />
      </UiMenu>
    </template>
    <LoadFailure v-if="pipeline.error" :error="pipeline.error" @retry="pipeline.refresh" />
    <UiSkeleton v-else-if="!pipeline.value" :rows="5" />
    <template v-else>
      <PageSection :title="t('editor.steps')">
        <template #actions>
          <UiButton size="sm" :icon="Pencil" :to="`${pipelinePath(id)}/edit`">{{ t('edit') }}</UiButton>
        </template>
        <ol class="flex flex-col gap-4 text-sm">
          <li v-for="(step, index) in pipeline.value.steps" :key="index" class="flex items-start gap-3">
            <span class="flex size-6 shrink-0 items-center justify-center rounded-full bg-tertiary text-xs font-medium">
              {{ index + 1 }}
            </span>
            <div class="min-w-0 flex-1 pt-0.5 wrap-anywhere">
              <p v-if="step.name" class="font-medium">{{ step.name }}</p>
              <p dir="auto" class="line-clamp-3 whitespace-pre-wrap text-secondary">{{ step.prompt }}</p>
              <UiBadge v-if="step.review" class="mt-1.5">
                <Eye class="size-3" aria-hidden="true" />{{ t('gate') }}
              </UiBadge>
            </div>
          </li>
        </ol>
      </PageSection>
      <RunList :key="id" :pipeline-id="id" />
      <StartDialog v-if="starting" :pipeline="pipeline.value" @close="starting = false" />
    </template>
  </PageFrame>
</template>
