<script setup lang="ts">
import { ArrowLeftRight } from '@lucide/vue'
import { computed, nextTick, useTemplateRef } from 'vue'
import { useModels } from '@/chat/models'
import ModelButton from '@/chat/picker/ModelButton.vue'
import { t as chat } from '@/chat/text'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import DocumentRow from './DocumentRow.vue'
import LanguagePicker from './LanguagePicker.vue'
import { DETECT } from './languages'
import ResultPane from './ResultPane.vue'
import SourceNotices from './SourceNotices.vue'
import SourcePane from './SourcePane.vue'
import { t } from './text'
import { useDocuments } from './useDocuments'
import { useJob } from './useJob'
import { useResult } from './useResult'
import { lengthOf, MAX_LENGTH, useSource } from './useSource'

const models = useModels()
const { picked, job } = useJob()
const { text, attachment, image, attach, detach } = useSource()
const result = useResult()
const { list, items, ...documents } = useDocuments()
const documentSection = useTemplateRef<{ $el: HTMLElement }>('documentSection')

const hasNoModel = computed(() => models.loaded && !job.value.model)
const lacksVision = computed(() => !!image.value && models.byRef.get(job.value.model ?? '')?.vision === false)
const canTranslate = computed(() => {
  const isBlocked = hasNoModel.value || lacksVision.value || attachment.value?.isReading
  return !isBlocked && (!!image.value || text.value.trim() !== '') && lengthOf(text.value) <= MAX_LENGTH
})

function translate() {
  if (canTranslate.value) void result.translate(job.value, text.value, image.value)
}

function swap() {
  const { source, target } = picked
  Object.assign(picked, { source: target, target: source })
  if (!result.text) return result.cancel()
  const original = text.value
  text.value = result.text
  result.show(original, source)
  detach()
}

/** Choosing the language of the other side swaps the two. */
function choose(side: 'source' | 'target', language: string) {
  const other = side === 'source' ? 'target' : 'source'
  if (picked[other] === language)
    picked[other] = picked[side] === DETECT ? (language === 'en' ? 'de' : 'en') : picked[side]
  picked[side] = language
  if (result.text || result.isBusy) translate()
}

async function startDocument(name: string, whole: string) {
  await documents.start(job.value, name, whole)
  detach()
  await nextTick()
  documentSection.value?.$el.focus()
}
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')" wide>
    <div class="-mt-2 flex flex-col gap-3">
      <div class="grid grid-cols-[minmax(0,1fr)_auto_minmax(0,1fr)] items-center gap-1.5">
        <LanguagePicker
          :model-value="picked.source"
          :label="t('from')"
          can-detect
          @update:model-value="choose('source', $event)"
        />
        <UiIconButton :icon="ArrowLeftRight" :label="t('swap')" :disabled="picked.source === DETECT" @click="swap" />
        <LanguagePicker
          :model-value="picked.target"
          :label="t('into')"
          @update:model-value="choose('target', $event)"
        />
      </div>
      <div class="grid gap-3 md:grid-cols-2">
        <SourcePane
          v-model="text"
          :language="picked.source"
          :attachment
          @submit="translate"
          @attach="attach"
          @detach="detach"
        />
        <ResultPane :result class="max-md:order-last" />
        <div class="flex min-w-0 flex-col gap-3 md:col-span-2">
          <UiAlert v-if="hasNoModel" tone="warning">
            {{ chat('composer.noModel') }}
            <RouterLink to="/settings/models" class="font-medium underline">{{ chat('composer.addModel') }}</RouterLink>
          </UiAlert>
          <SourceNotices :text :attachment :lacks-vision :start-document />
          <div class="flex items-center justify-between gap-3">
            <ModelButton v-if="job.model" :model-value="job.model" @update:model-value="picked.model = $event" />
            <UiButton
              :variant="result.isBusy ? 'secondary' : 'primary'"
              :disabled="!result.isBusy && !canTranslate"
              class="ml-auto min-w-28"
              @click="result.isBusy ? result.cancel() : translate()"
            >
              {{ t(result.isBusy ? 'stop' : 'translate') }}
            </UiButton>
          </div>
        </div>
      </div>
    </div>

    <PageSection
      v-if="items.length || list.error"
      ref="documentSection"
      :title="t('documents.title')"
      :description="t('documents.description')"
      tabindex="-1"
      class="outline-none"
    >
      <UiPagedList :list>
        <DocumentRow
          v-for="document in items"
          :key="document.id"
          :document
          @stop="documents.stop(document.id)"
          @resume="documents.resume(document.id, job.model)"
          @remove="documents.remove(document)"
        />
      </UiPagedList>
    </PageSection>
  </PageFrame>
</template>
