<script setup lang="ts">
import { Gift, HardDrive, Lock, Play, RotateCw } from '@lucide/vue'
import { shallowRef } from 'vue'
import type { Preset } from '@/api/types'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiCommand from '@/ui/UiCommand.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import AddProviderDialog from './AddProviderDialog.vue'
import FreeWay from './FreeWay.vue'
import PresetGrid from './PresetGrid.vue'
import { useProviders } from './store'
import { t } from './text'

const providers = useProviders()
const load = useAction(providers.load)
void load.run()
const check = useAction(providers.refresh)

const adding = shallowRef<{ preset: Preset; freeOnly?: boolean }>()

function add(id: string, freeOnly = false) {
  const preset = providers.presetOf(id)
  adding.value = preset && { preset, freeOnly }
}
</script>

<template>
  <div class="flex min-h-0 flex-1 flex-col overflow-y-auto px-4 sm:px-8">
    <UiEmpty
      v-if="!providers.mayShare && !providers.mayOwn"
      heading="h1"
      class="m-auto pb-24"
      :icon="Lock"
      :title="t('setup.waitTitle')"
      :description="t('setup.wait')"
    >
      <UiButton :icon="RotateCw" :busy="check.busy" @click="check.run">{{ t('setup.checkAgain') }}</UiButton>
    </UiEmpty>
    <div v-else class="m-auto w-full max-w-3xl pt-2 pb-16">
      <h1 class="text-2xl font-semibold tracking-tight sm:text-3xl">{{ t('setup.title') }}</h1>
      <p class="mt-2 text-secondary">{{ t(providers.mayShare ? 'setup.admin' : 'setup.user') }}</p>
      <UiError v-if="load.error" :error="load.error" @retry="load.run" />
      <UiSkeleton v-else-if="!providers.loaded" :rows="8" class="mt-8" />
      <template v-else>
        <UiAlert
          v-for="provider in providers.items.filter(({ enabled_count, inactive }) => inactive || !enabled_count)"
          :key="provider.id"
          tone="warning"
          class="mt-4"
        >
          {{ t('setup.noModels', { name: provider.name }) }}
          <RouterLink :to="`/settings/models/${provider.id}`" class="font-medium underline">{{
            t('setup.open')
          }}</RouterLink>
        </UiAlert>
        <h2 class="mt-8 mb-3 text-sm font-medium text-secondary">{{ t('setup.free') }}</h2>
        <ul class="grid grid-cols-[repeat(auto-fit,minmax(13rem,1fr))] gap-3">
          <FreeWay
            v-if="providers.mayShare"
            :icon="HardDrive"
            :title="t('setup.ollama')"
            :description="t('setup.ollamaHint')"
          >
            <UiButton variant="primary" class="h-9!" @click="add('ollama')">{{
              t('add.title', { name: 'Ollama' })
            }}</UiButton>
          </FreeWay>
          <FreeWay :icon="Gift" :title="t('setup.openrouter')" :description="t('setup.openrouterHint')">
            <UiButton variant="primary" class="h-9!" @click="add('openrouter', true)">{{
              t('add.title', { name: 'OpenRouter' })
            }}</UiButton>
          </FreeWay>
          <FreeWay v-if="providers.mayShare" :icon="Play" :title="t('setup.demo')" :description="t('setup.demoHint')">
            <UiCommand text="make demo" />
          </FreeWay>
        </ul>
        <h2 class="mt-8 mb-3 text-sm font-medium text-secondary">{{ t('setup.any') }}</h2>
        <PresetGrid @choose="add($event.id)" />
      </template>
    </div>
    <AddProviderDialog v-if="adding" v-bind="adding" @added="adding = undefined" @close="adding = undefined" />
  </div>
</template>
