<script setup lang="ts">
import { Boxes, Plus, RefreshCw, SearchX } from '@lucide/vue'
import { computed, ref, shallowRef, watch } from 'vue'
import type { Provider, ProviderModel } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import { t as ui } from '@/ui/text'
import { toast, toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import AddEntryDialog from './AddEntryDialog.vue'
import EditEntryDialog from './EditEntryDialog.vue'
import EntryRow from './EntryRow.vue'
import { useProviders } from './store'
import { t } from './text'
import { useEntries } from './useEntries'

const pageSize = 50

const { provider } = defineProps<{ provider: Provider }>()
const providers = useProviders()
const { entries, load, enable, remove } = useEntries(provider.id)
watch(() => provider.synced_at, load.run, { immediate: true })

const readonly = computed(() => provider.source === 'config')
const adding = ref(false)
const editing = shallowRef<ProviderModel>()

const filter = ref('')
const shown = ref(pageSize)
watch(filter, () => (shown.value = pageSize))
const matches = computed(() => {
  const words = filter.value.toLowerCase().split(/\s+/)
  const fits = ({ name, model_id }: ProviderModel) =>
    words.every((word) => `${name} ${model_id}`.toLowerCase().includes(word))
  return entries.value?.filter(fits) ?? []
})

const sync = useAction(() => providers.sync(provider.id).then(() => toast(t('entries.synced')), toastError))
const reload = () => Promise.all([load.run(), providers.refresh()])

async function confirmRemove(entry: ProviderModel) {
  const description = t('entries.deleteDescription', { name: entry.name })
  if (await confirm({ title: t('entries.deleteTitle'), description })) await remove(entry)
}
</script>

<template>
  <PageSection :title="t('title')" :description="readonly ? undefined : t('entries.description')">
    <template #actions>
      <UiButton v-if="!readonly" size="sm" :icon="Plus" @click="adding = true">{{ t('entries.add') }}</UiButton>
      <UiButton size="sm" :icon="RefreshCw" :busy="sync.busy" @click="sync.run">{{ t('entries.sync') }}</UiButton>
    </template>
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="!entries" :rows="4" />
    <UiEmpty
      v-else-if="!entries.length"
      class="rounded-lg border"
      :icon="Boxes"
      :title="t('entries.empty')"
      :description="t('entries.emptyHint')"
    />
    <div v-else class="flex flex-col gap-3">
      <div v-if="entries.length > 8 || filter" class="flex flex-wrap items-center gap-1">
        <div class="mr-1 flex-1 basis-56">
          <UiInput
            v-model="filter"
            type="search"
            :label="t('entries.filter')"
            :placeholder="t('entries.filter')"
            hide-label
          />
        </div>
        <template v-if="!readonly && matches.length">
          <UiButton variant="ghost" size="sm" @click="enable(matches, true)">{{
            t('entries.allOn', { count: matches.length })
          }}</UiButton>
          <UiButton variant="ghost" size="sm" @click="enable(matches, false)">{{
            t('entries.allOff', { count: matches.length })
          }}</UiButton>
        </template>
      </div>
      <ul v-if="matches.length" :aria-label="t('title')" class="divide-y rounded-lg border">
        <EntryRow
          v-for="entry in matches.slice(0, shown)"
          :key="entry.id"
          :entry
          :readonly
          @enable="enable([entry], $event)"
          @edit="editing = entry"
          @remove="confirmRemove(entry)"
        />
      </ul>
      <UiEmpty v-else :icon="SearchX" :title="t('entries.noMatch')" />
      <UiButton v-if="matches.length > shown" class="self-center" @click="shown += pageSize">{{
        ui('showMore')
      }}</UiButton>
    </div>
    <AddEntryDialog v-if="adding" :provider-id="provider.id" @saved="reload" @close="adding = false" />
    <EditEntryDialog
      v-if="editing"
      :provider-id="provider.id"
      :entry="editing"
      @saved="reload"
      @close="editing = undefined"
    />
  </PageSection>
</template>
