<script setup lang="ts">
import { computed } from 'vue'
import { fileProblem, flawText } from '@/files/problems'
import { formatNumber } from '@/i18n/format'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { failureText } from './failure'
import { t } from './text'
import { lengthOf, MAX_LENGTH, type Attachment } from './useSource'

const { text, attachment, startDocument } = defineProps<{
  text: string
  attachment?: Attachment
  lacksVision: boolean
  startDocument: (name: string, text: string) => Promise<void>
}>()

/** A text that was typed or pasted past the limit can go as a document too. */
const tooLong = computed(() => {
  if (lengthOf(text) > MAX_LENGTH) return { notice: 'tooLong' as const, name: t('pasted'), text }
  return attachment?.wholeText
    ? { notice: 'cut' as const, name: attachment.file.name, text: attachment.wholeText }
    : undefined
})
const start = useAction(startDocument)
</script>

<template>
  <UiAlert v-if="attachment?.error">{{ fileProblem(attachment.error) }}</UiAlert>
  <UiAlert v-if="attachment?.flaw" tone="warning">
    {{ flawText(attachment.flaw) }}
  </UiAlert>
  <UiAlert v-if="lacksVision" tone="warning">{{ t('failure.model_without_vision') }}</UiAlert>
  <template v-if="tooLong">
    <UiAlert tone="info">
      <div class="flex flex-wrap items-start justify-between gap-x-4 gap-y-2">
        <p class="flex-1 basis-64">
          {{ t(tooLong.notice, { length: formatNumber(lengthOf(tooLong.text)), limit: formatNumber(MAX_LENGTH) }) }}
          {{ t('offer') }}
        </p>
        <UiButton
          size="sm"
          class="self-center text-primary"
          :busy="start.busy"
          @click="start.run(tooLong.name, tooLong.text)"
        >
          {{ t('translateAll') }}
        </UiButton>
      </div>
    </UiAlert>
    <UiAlert v-if="start.error">{{ failureText(start.error) }}</UiAlert>
  </template>
</template>
