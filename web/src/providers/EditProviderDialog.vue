<script setup lang="ts">
import { ref, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Provider } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import { draftOf, settingsOf } from './draft'
import ProviderFailure from './ProviderFailure.vue'
import ProviderFields from './ProviderFields.vue'
import { useProviders } from './store'
import { t } from './text'

const props = defineProps<{ provider: Provider }>()
const emit = defineEmits<{ close: [] }>()
const providers = useProviders()

const draft = ref(draftOf(props.provider))
const works = ref(false)

const test = useAction(async () => {
  forgetResults()
  await unwrap(api.POST('/providers/test', { body: { ...settingsOf(draft.value), provider_id: props.provider.id } }))
  works.value = true
})

const save = useAction(async () => {
  forgetResults()
  await providers.update(props.provider.id, settingsOf(draft.value))
  emit('close')
})

function forgetResults() {
  works.value = false
  test.error = save.error = undefined
}
watch(draft, forgetResults, { deep: true })
</script>

<template>
  <UiDialog wide :title="t('edit.title', { name: provider.name })" @submit="save.run" @close="emit('close')">
    <ProviderFields v-model="draft" :preset="providers.presetOf(provider.preset)" :saved-key="provider.api_key" />
    <ProviderFailure v-if="save.error || test.error" :error="save.error ?? test.error" />
    <UiAlert v-else-if="works" tone="success">{{ t('test.works') }}</UiAlert>
    <template #actions>
      <UiButton class="mr-auto" :busy="test.busy" @click="test.run">{{ t('test.action') }}</UiButton>
      <UiButton class="max-sm:hidden" @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy">{{ ui('save') }}</UiButton>
    </template>
  </UiDialog>
</template>
