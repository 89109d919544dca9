<script setup lang="ts">
import { Eye } from '@lucide/vue'
import { nextTick, ref, useTemplateRef } from 'vue'
import { api, unwrap } from '@/api/client'
import RequestCard from '@/inbox/cards/RequestCard.vue'
import { useSettling } from '@/inbox/cards/settle'
import { confirm } from '@/ui/confirm'
import UiButton from '@/ui/UiButton.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import { MAX_TEXT } from '../editor/draft'
import { t } from '../text'
import type { Verdict } from '../types'
import WorkbookField from '../WorkbookField.vue'

/** The four decisions at a gate. The slot is what the user decides on, where the page does not show it already. */
const { id } = defineProps<{ id: string; title: string }>()

const settling = useSettling(id)
const card = useTemplateRef('card')
/** The decision that is being filled in. */
const mode = ref<'send_back' | 'correct'>()
const note = ref('')
const fileId = ref<string>()

const decide = (body: Verdict) =>
  settling.run(body.decision, () => unwrap(api.POST('/reviews/{id}', { params: { path: { id } }, body })))

async function switchTo(next: typeof mode.value) {
  mode.value = next
  fileId.value = settling.error = undefined
  await nextTick()
  card.value?.querySelector<HTMLElement>(next ? 'textarea, input[type=file]' : '[data-request]')?.focus()
}

function submit() {
  if (mode.value === 'send_back') void decide({ decision: 'send_back', note: note.value })
  if (mode.value === 'correct') void decide({ decision: 'correct', file_id: fileId.value })
}

async function reject() {
  const question = { title: t('review.rejectTitle'), description: t('review.rejectHint'), action: t('review.reject') }
  if (await confirm(question)) await decide({ decision: 'reject' })
}
</script>

<template>
  <div ref="card">
    <RequestCard :icon="Eye" :title :error="settling.error" @submit="submit">
      <slot />
      <UiTextarea
        v-if="mode === 'send_back'"
        v-model="note"
        :limit="MAX_TEXT"
        class="field-sizing-content max-h-64 min-h-20"
        :label="t('review.note')"
        :hint="t('review.noteHint')"
      />
      <template v-if="mode === 'correct'">
        <WorkbookField v-model="fileId" :label="t('run.corrected')" />
        <p class="text-xs text-tertiary">{{ t('review.correctHint') }}</p>
      </template>

      <template v-if="mode" #actions>
        <UiButton
          type="submit"
          variant="primary"
          size="sm"
          :disabled="mode === 'correct' ? !fileId : !note.trim()"
          :busy="!!settling.pending"
        >
          {{ t(mode === 'correct' ? 'review.goOn' : 'review.sendBack') }}
        </UiButton>
        <UiButton size="sm" @click="switchTo(undefined)">{{ t('cancel') }}</UiButton>
      </template>
      <template v-else #actions>
        <UiButton
          variant="primary"
          size="sm"
          :busy="settling.pending === 'approve'"
          @click="decide({ decision: 'approve' })"
        >
          {{ t('review.approve') }}
        </UiButton>
        <UiButton size="sm" @click="switchTo('send_back')">{{ t('review.withNote') }}</UiButton>
        <UiButton size="sm" @click="switchTo('correct')">{{ t('review.upload') }}</UiButton>
        <UiButton variant="ghost" size="sm" :busy="settling.pending === 'reject'" @click="reject">
          {{ t('review.reject') }}
        </UiButton>
      </template>
    </RequestCard>
  </div>
</template>
