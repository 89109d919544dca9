<script setup lang="ts">
import { Boxes, Pencil, Trash2 } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import PageFrame from '@/shell/PageFrame.vue'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ConnectionSection from './ConnectionSection.vue'
import EditProviderDialog from './EditProviderDialog.vue'
import EntrySection from './EntrySection.vue'
import { useSection } from './section'
import { useProviders } from './store'
import { t } from './text'

const { id } = defineProps<{ id: string }>()
const router = useRouter()
const providers = useProviders()
const section = useSection()

const load = useAction(providers.load)
void load.run()

const provider = computed(() => providers.items.find((candidate) => candidate.id === id))
const editing = ref(false)

async function remove(name: string) {
  if (!(await confirm({ title: t('delete.title'), description: t('delete.description', { name }) }))) return
  await Promise.all([providers.remove(id), router.replace(section.path)])
}
</script>

<template>
  <PageFrame
    :title="provider?.name ?? t('provider')"
    :description="provider && t(`sourceHint.${provider.source}`)"
    :parent="{ to: section.path, label: t(section.isDashboard ? 'everyone.title' : 'title') }"
  >
    <template v-if="provider && provider.source !== 'config'" #actions>
      <UiButton :icon="Pencil" @click="editing = true">{{ t('edit.action') }}</UiButton>
      <UiIconButton :icon="Trash2" :label="t('delete.action')" @click="remove(provider.name)" />
    </template>
    <template v-if="provider">
      <ConnectionSection :provider />
      <EntrySection :key="id" :provider />
      <EditProviderDialog v-if="editing" :provider @close="editing = false" />
    </template>
    <UiError v-else-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="load.busy" :rows="6" />
    <UiEmpty v-else :icon="Boxes" :title="t('missing')" :description="t('missingHint')" />
  </PageFrame>
</template>
