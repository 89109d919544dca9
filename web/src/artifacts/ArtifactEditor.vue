<script setup lang="ts">
import { computed, onMounted, useTemplateRef } from 'vue'
import { errorText } from '@/api/problem'
import type { Artifact } from '@/api/types'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import type { Draft } from './draft'
import { t } from './text'
import { saveVersion } from './useVersion'

const { artifact, original } = defineProps<{ artifact: Artifact; original?: string }>()
const emit = defineEmits<{ done: [saved?: Artifact] }>()
const draft = defineModel<Draft>({ required: true })

const input = useTemplateRef('input')
const text = computed({ get: () => draft.value.text, set: (text) => (draft.value = { ...draft.value, text }) })
const isOvertaken = computed(() => draft.value.base < artifact.version)

onMounted(() => {
  input.value?.setSelectionRange(0, 0)
  input.value?.focus()
})

// The warning has named the newest version that this tab knows. One that is newer still makes the server refuse.
const save = useAction(async () =>
  emit('done', await saveVersion(artifact.id, { base: artifact.version, content: text.value })),
)

async function cancel() {
  const question = { title: t('discard.title'), description: t('discard.description'), action: t('discard.action') }
  if (text.value === original || (await confirm(question))) emit('done')
}

function saveByKey(event: KeyboardEvent) {
  if (!(event.ctrlKey || event.metaKey) || !['s', 'Enter'].includes(event.key)) return
  event.preventDefault()
  if (!save.busy) void save.run()
}
</script>

<template>
  <form
    class="flex min-h-0 flex-1 flex-col"
    @submit.prevent="save.run()"
    @keydown="saveByKey"
    @keydown.esc.stop="cancel"
  >
    <textarea
      ref="input"
      v-model="text"
      dir="auto"
      :aria-label="t(`editing.${artifact.kind}`)"
      :spellcheck="artifact.kind === 'markdown'"
      :wrap="artifact.kind === 'markdown' ? 'soft' : 'off'"
      class="min-h-0 flex-1 resize-none px-[max(1.25rem,50%-22rem)] py-6 font-mono text-base leading-relaxed outline-none sm:text-sm"
    />
    <div class="flex flex-col gap-2 border-t border-tertiary p-3">
      <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
      <UiAlert v-if="isOvertaken && !save.busy" tone="warning">{{
        t('overtaken', { number: artifact.version })
      }}</UiAlert>
      <div class="flex items-center gap-2">
        <p class="flex-1 pl-1 text-xs text-tertiary">{{ t('editHint') }}</p>
        <UiButton size="sm" variant="ghost" @click="cancel">{{ t('cancel') }}</UiButton>
        <UiButton size="sm" variant="primary" type="submit" :busy="save.busy">{{ t('save') }}</UiButton>
      </div>
    </div>
  </form>
</template>
