<script setup lang="ts">
import { computed, ref, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { Preset, Provider } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import { toast, toastError } from '@/ui/toast'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { newDraft, settingsOf } from './draft'
import { entriesOf, isFree } from './entries'
import ProviderFailure from './ProviderFailure.vue'
import ProviderFields from './ProviderFields.vue'
import { useProviders } from './store'
import { t } from './text'

const props = defineProps<{ preset: Preset; freeOnly?: boolean; sharedOnly?: boolean }>()
const emit = defineEmits<{ added: [provider: Provider]; close: [] }>()
const providers = useProviders()

const draft = ref(newDraft(props.preset, providers.items))
const shared = ref(providers.mayShare)
const onlyFree = ref(!!props.freeOnly)
const deployment = ref('')
const listsNothing = ref(false)
const settings = computed(() => ({ ...settingsOf(draft.value), preset: props.preset.id }))

/** Tests first, so that a mistyped key or address is mended here and not found in the first chat. */
const add = useAction(async (untested = false) => {
  listsNothing.value = !untested && (await countModels()) === 0
  if (listsNothing.value) return
  const provider = await unwrap(api.POST('/providers', { body: { ...settings.value, shared: shared.value } }))
  await chooseModels(provider).catch(toastError)
  providers.put(provider)
  toast(t('add.done', { name: provider.name }))
  emit('added', provider)
  await providers.refresh()
})

async function countModels() {
  const body = { ...settings.value, model_id: deployment.value }
  return (await unwrap(api.POST('/providers/test', { body }))).model_count
}

async function chooseModels({ id }: Provider) {
  const entries = entriesOf(id)
  if (deployment.value) await entries.add(deployment.value)
  const paid = onlyFree.value ? (await entries.list()).filter((entry) => !isFree(entry)) : []
  if (paid.length) await entries.enable(paid, false)
}

// A provider that is down, or has no list of its models, may still be worth keeping.
const mayAddAnyway = computed(() => listsNothing.value || (add.error instanceof ApiError && add.error.status === 502))

watch(settings, () => {
  add.error = undefined
  listsNothing.value = false
})
</script>

<template>
  <UiDialog
    wide
    :title="preset.id === 'custom' ? t('add.customTitle') : t('add.title', { name: preset.name })"
    :description="t.find(`add.about.${preset.id}`)"
    @submit="add.run()"
    @close="emit('close')"
  >
    <ProviderFields v-model="draft" :preset>
      <UiInput
        v-if="preset.manual_models"
        v-model.trim="deployment"
        :label="t('add.deployment')"
        :hint="t('add.deploymentHint')"
        required
      />
      <UiSwitch
        v-if="preset.id === 'openrouter'"
        v-model="onlyFree"
        :label="t('add.onlyFree')"
        :hint="t('add.onlyFreeHint')"
      />
      <UiSwitch
        v-if="providers.mayShare && providers.mayOwn && !sharedOnly"
        v-model="shared"
        :label="t('add.shared')"
        :hint="t('add.sharedHint')"
      />
    </ProviderFields>
    <ProviderFailure v-if="add.error" :error="add.error" />
    <UiAlert v-else-if="listsNothing" tone="warning">{{
      t(preset.id === 'ollama' ? 'add.ollamaEmpty' : 'add.empty')
    }}</UiAlert>
    <template #actions>
      <UiButton v-if="mayAddAnyway" variant="ghost" class="mr-auto" @click="add.run(true)">{{
        t('add.anyway')
      }}</UiButton>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="add.busy">{{ t('add.action') }}</UiButton>
    </template>
  </UiDialog>
</template>
