<script setup lang="ts">
import { computed, nextTick, ref, shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Connector, ConnectorHealth } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import ConnectorFailure from './ConnectorFailure.vue'
import ConnectorFields from './ConnectorFields.vue'
import { draftOf, endsConnections, settingsOf } from './draft'
import { asError } from './health'
import OwnerSelect from './OwnerSelect.vue'
import { t } from './text'

const { saved } = defineProps<{ /** Left out, the dialog adds one. */ saved?: Connector }>()
const emit = defineEmits<{ saved: [connector: Connector]; close: [] }>()

const draft = ref(draftOf(saved))
const teamId = ref('')
const isForOthers = computed(() => (saved ? saved.published || !saved.team?.personal : !!teamId.value))
const tested = shallowRef<ConnectorHealth>()

/** Tries the draft. A server that wants OAuth is given it, since nobody can tell from an address. */
async function tryDraft(): Promise<ConnectorHealth> {
  const body = { ...settingsOf(draft.value), connector_id: saved?.id }
  const health = await unwrap(api.POST('/connectors/test', { body }))
  if (health.reason?.code !== 'connector_wants_oauth') return health
  draft.value.auth = 'oauth'
  await nextTick()
  return { status: 'not_connected', tools: [] }
}

const test = useAction(async () => {
  forgetResults()
  tested.value = await tryDraft()
})

const save = useAction(async () => {
  // A new connector is tried first. After a failure has been shown, saving again keeps it all the same.
  const shown = tested.value
  forgetResults()
  if (!saved && !shown) {
    const chosen = draft.value.auth
    const health = await tryDraft()
    if (health.status === 'failing' || draft.value.auth !== chosen) return void (tested.value = health)
  }
  const settings = settingsOf(draft.value)
  const request = saved
    ? api.PATCH('/connectors/{id}', { params: { path: { id: saved.id } }, body: settings })
    : api.POST('/connectors', { body: { ...settings, team_id: teamId.value || undefined } })
  emit('saved', await unwrap(request))
  emit('close')
})

function forgetResults() {
  tested.value = test.error = save.error = undefined
}
watch(draft, forgetResults, { deep: true })

const failure = computed(
  () => save.error ?? test.error ?? (tested.value?.status === 'failing' ? asError(tested.value.reason) : undefined),
)

const action = computed(() => {
  if (saved) return ui('save')
  if (tested.value?.status === 'failing') return t('form.addAnyway')
  return t(draft.value.auth === 'oauth' ? 'form.addAndConnect' : 'addShort')
})
</script>

<template>
  <UiDialog
    wide
    :title="saved ? t('form.edit', { name: saved.service_name }) : t('add')"
    @submit="save.run"
    @close="emit('close')"
  >
    <ConnectorFields v-model="draft" :saved :is-for-others>
      <OwnerSelect v-if="!saved" v-model="teamId" />
    </ConnectorFields>
    <UiAlert v-if="saved && endsConnections(draft, saved)" tone="warning">{{ t('form.endsConnections') }}</UiAlert>
    <ConnectorFailure v-if="failure" :error="failure" />
    <UiAlert v-else-if="tested" tone="success">
      {{ tested.status === 'ok' ? t('test.works', { count: tested.tools.length }) : t('test.oauth') }}
    </UiAlert>
    <template #actions>
      <UiButton class="mr-auto" :busy="test.busy" @click="test.run">{{ t('test.action') }}</UiButton>
      <UiButton class="max-sm:hidden" @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy">{{ action }}</UiButton>
    </template>
  </UiDialog>
</template>
