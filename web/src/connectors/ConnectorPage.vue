<script setup lang="ts">
import { Pencil, Plug, Trash2 } from '@lucide/vue'
import { computed, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { Connector } from '@/api/types'
import PageFrame from '@/shell/PageFrame.vue'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import { toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import AccessSection from './AccessSection.vue'
import ConnectorDialog from './ConnectorDialog.vue'
import { t } from './text'
import ToolsSection from './ToolsSection.vue'

const { id } = defineProps<{ id: string }>()
const router = useRouter()
const params = { path: { id } }

const connector = shallowRef<Connector>()
const editing = ref(false)

const load = useAction(async () => (connector.value = await unwrap(api.GET('/connectors/{id}', { params }))))
void load.run()
const isMissing = computed(() => load.error instanceof ApiError && [404, 422].includes(load.error.status))

async function remove(name: string) {
  const question = { title: t('remove.title'), description: t('remove.description', { name }) }
  if (!(await confirm({ ...question, action: t('remove.action') }))) return
  await unwrap(api.DELETE('/connectors/{id}', { params })).then(
    () => router.replace('/settings/connectors'),
    toastError,
  )
}
</script>

<template>
  <PageFrame
    :title="connector?.name ?? t('connector')"
    :description="connector?.description"
    :parent="{ to: '/settings/connectors', label: t('title') }"
  >
    <template v-if="connector && !load.error" #actions>
      <UiButton v-if="connector.can.change" :icon="Pencil" @click="editing = true">{{ t('edit') }}</UiButton>
      <UiIconButton
        v-if="connector.can.remove"
        :icon="Trash2"
        :label="t('remove.action')"
        @click="remove(connector.service_name)"
      />
    </template>
    <UiEmpty v-if="isMissing" :icon="Plug" :title="t('missing')" :description="t('missingHint')" />
    <UiError v-else-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="!connector" :rows="6" />
    <template v-else>
      <AccessSection :connector @changed="load.run" />
      <ToolsSection v-if="connector.state !== 'unavailable'" :connector @disconnected="load.run" />
      <ConnectorDialog v-if="editing" :saved="connector" @saved="connector = $event" @close="editing = false" />
    </template>
  </PageFrame>
</template>
