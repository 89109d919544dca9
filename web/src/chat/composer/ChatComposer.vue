<script setup lang="ts">
import { ArrowUp, Square } from '@lucide/vue'
import { computed, useTemplateRef, watch } from 'vue'
import { errorText } from '@/api/problem'
import { loadMarkdown } from '@/markdown/load'
import { onShortcut } from '@/shortcuts/keys'
import UiAlert from '@/ui/UiAlert.vue'
import { t } from '../text'
import ComposerToolbar from './ComposerToolbar.vue'
import { useLengthLimit } from './length'
import MessageInput from './MessageInput.vue'

const { isBusy, isReady, hasNoModel, hasExtras } = defineProps<{
  /** Whether there is something to stop. */
  isBusy: boolean
  placeholder?: string
  isReady: boolean
  hasNoModel: boolean
  /** Whether there is something to send without any text. */
  hasExtras?: boolean
  error?: unknown
}>()
const emit = defineEmits<{ send: []; stop: [] }>()
defineSlots<{
  /** Above the text. */
  notice?(): unknown
  /** At the top of the box, for what works with the text as it is typed. */
  palette?(props: { input: HTMLTextAreaElement }): unknown
  /** The first button below the text, on every screen. */
  attach?(): unknown
  /** Further choices for the next message, beside the model. On a phone they fold into a drawer. */
  toolbar?(): unknown
}>()
const text = defineModel<string>({ required: true })
const model = defineModel<string>('model')

const input = useTemplateRef('input')
const { isTooLong, isSendable, note } = useLengthLimit(() => text.value)
const canSend = computed(() => (isSendable.value || (hasExtras && !isTooLong.value)) && isReady && !hasNoModel)

/** On a touch screen, the focus would raise the keyboard over the answer. */
function focus() {
  if (!matchMedia('(pointer: coarse)').matches) input.value?.focus()
}

function submit() {
  if (canSend.value) emit('send')
}

function stop() {
  emit('stop')
  focus()
}

onShortcut('write', () => input.value?.focus())
onShortcut('stop', () => isBusy && stop())

// Whoever types is about to get an answer.
watch(text, loadMarkdown, { once: true })

defineExpose({ focus })
</script>

<template>
  <div class="mx-auto w-full max-w-198 shrink-0 px-3 pb-3 sm:px-4 sm:pb-5">
    <UiAlert v-if="hasNoModel" tone="warning" class="mb-2">
      {{ t('composer.noModel') }}
      <RouterLink to="/settings/models" class="font-medium underline">{{ t('composer.addModel') }}</RouterLink>
    </UiAlert>
    <UiAlert v-else-if="error" class="mb-2">{{ t('composer.notSent', { reason: errorText(error) }) }}</UiAlert>

    <form
      class="rounded-2xl border bg-raised shadow-md transition-colors has-[textarea:focus]:border-primary"
      @submit.prevent="submit"
    >
      <slot v-if="input?.area" name="palette" :input="input.area" />
      <slot name="notice" />
      <MessageInput
        ref="input"
        v-model="text"
        :label="t('composer.label')"
        :placeholder
        :note
        :is-invalid="isTooLong"
        @submit="submit"
      />
      <div class="flex items-center gap-1.5 p-2.5 pt-1.5">
        <slot name="attach" />
        <ComposerToolbar v-if="model" v-model="model" @chosen="focus"><slot name="toolbar" /></ComposerToolbar>
        <span class="flex-1" />
        <button
          v-if="isBusy"
          type="button"
          :aria-label="t('composer.stop')"
          :title="t('composer.stop')"
          class="flex size-9 shrink-0 items-center justify-center rounded-full bg-inverse text-inverse hover:opacity-85"
          @click="stop"
        >
          <Square class="size-3 fill-current" aria-hidden="true" />
        </button>
        <button
          v-if="!isBusy || text || hasExtras"
          type="submit"
          :aria-label="t('composer.send')"
          :title="t('composer.send')"
          :disabled="!canSend"
          class="flex size-9 shrink-0 items-center justify-center rounded-full bg-accent text-inverse transition-colors hover:bg-(--color-text-info) disabled:bg-ghost disabled:text-disabled"
        >
          <ArrowUp class="size-4.5" aria-hidden="true" />
        </button>
      </div>
    </form>
  </div>
</template>
