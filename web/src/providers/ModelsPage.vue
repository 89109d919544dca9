<script setup lang="ts">
import { KeyRound, Lock, Plus, Users } from '@lucide/vue'
import { computed, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import type { Preset } from '@/api/types'
import { useModels } from '@/chat/models'
import EmbeddingSection from '@/knowledge/EmbeddingSection.vue'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import AddProviderDialog from './AddProviderDialog.vue'
import PresetGrid from './PresetGrid.vue'
import ProviderList from './ProviderList.vue'
import { useSection } from './section'
import SharedModels from './SharedModels.vue'
import { useProviders } from './store'
import { t } from './text'

const router = useRouter()
const providers = useProviders()
const section = useSection()
const models = useModels()

const load = useAction(() => Promise.all([providers.load(), models.reload()]))
void load.run()

const own = computed(() => providers.items.filter(({ source }) => source === 'personal'))
const shared = computed(() => providers.items.filter(({ source }) => source !== 'personal'))
const sharedModels = computed(() => models.items.filter(({ personal }) => !personal))

const choosing = ref(false)
const chosen = shallowRef<Preset>()

function choose(preset: Preset) {
  choosing.value = false
  chosen.value = preset
}
</script>

<template>
  <PageFrame
    :title="t(section.isDashboard ? 'everyone.title' : 'title')"
    :description="t(section.isDashboard ? 'everyone.description' : 'description')"
  >
    <template v-if="providers.loaded && (providers.mayShare || providers.mayOwn)" #actions>
      <UiButton variant="primary" :icon="Plus" @click="choosing = true">{{ t('add.open') }}</UiButton>
    </template>
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="!providers.loaded || !models.loaded" :rows="5" />
    <template v-else>
      <PageSection :title="t('source.shared')" :description="t('list.sharedHint')">
        <ProviderList v-if="shared.length" :items="shared" />
        <SharedModels v-else-if="sharedModels.length" :models="sharedModels" />
        <UiEmpty
          v-else
          class="rounded-lg border"
          :icon="Users"
          :title="t('list.noShared')"
          :description="t(providers.mayShare ? 'list.noSharedAdmin' : 'list.noSharedUser')"
        />
      </PageSection>
      <PageSection v-if="!section.isDashboard" :title="t('source.personal')" :description="t('list.ownHint')">
        <ProviderList v-if="own.length" :items="own" />
        <UiEmpty
          v-else-if="providers.mayOwn"
          class="rounded-lg border"
          :icon="KeyRound"
          :title="t('list.noOwn')"
          :description="t('list.noOwnHint')"
        />
        <UiEmpty
          v-else
          class="rounded-lg border"
          :icon="Lock"
          :title="t('list.ownOff')"
          :description="t('list.ownOffHint')"
        />
      </PageSection>
      <EmbeddingSection v-if="providers.mayShare" />
    </template>
    <UiDialog v-if="choosing" wide :title="t('add.open')" :description="t('add.choose')" @close="choosing = false">
      <PresetGrid @choose="choose" />
    </UiDialog>
    <AddProviderDialog
      v-else-if="chosen"
      :preset="chosen"
      :shared-only="section.isDashboard"
      @added="router.push(`${section.path}/${$event.id}`)"
      @close="chosen = undefined"
    />
  </PageFrame>
</template>
