<script setup lang="ts">
import { FileText, Image, Paperclip, X } from '@lucide/vue'
import { computed, useId, useTemplateRef } from 'vue'
import { formatNumber } from '@/i18n/format'
import { isPressed } from '@/shortcuts/keys'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSpinner from '@/ui/UiSpinner.vue'
import { writtenIn } from './languages'
import { t } from './text'
import { lengthOf, MAX_LENGTH, type Attachment } from './useSource'

defineProps<{ language: string; attachment?: Attachment }>()
const emit = defineEmits<{ submit: []; attach: [file: File]; detach: [] }>()
const text = defineModel<string>({ required: true })

const chooser = useTemplateRef('chooser')
const counterId = useId()
const length = computed(() => lengthOf(text.value))

function take(event: Event, files?: FileList | null) {
  if (!files?.[0]) return
  event.preventDefault()
  emit('attach', files[0])
  // Or choosing the same file again would be no change.
  if (chooser.value) chooser.value.value = ''
}

// Office programs copy text together with a picture of it.
function onPaste(event: ClipboardEvent) {
  if (!event.clipboardData?.types.includes('text/plain')) take(event, event.clipboardData?.files)
}
</script>

<template>
  <div
    class="flex min-w-0 flex-col rounded-xl border border-primary bg-raised transition-colors has-[textarea:focus]:border-accent"
    @dragover.prevent
    @drop="take($event, $event.dataTransfer?.files)"
  >
    <textarea
      v-model="text"
      v-bind="writtenIn(language)"
      :aria-label="t('source')"
      :aria-invalid="length > MAX_LENGTH"
      :aria-describedby="counterId"
      :placeholder="t('placeholder')"
      class="h-44 w-full resize-none p-4 leading-relaxed outline-none md:h-80"
      @keydown="isPressed($event, ['Mod', 'Enter']) && emit('submit')"
      @paste="onPaste"
    />
    <div class="flex h-12 items-center gap-1.5 pr-4 pl-2">
      <input ref="chooser" type="file" hidden @change="take($event, chooser?.files)" />
      <UiIconButton :icon="Paperclip" :label="t('attach')" size="sm" @click="chooser?.click()" />
      <div v-if="attachment" class="flex h-8 min-w-0 items-center gap-1.5 rounded-md bg-ghost pl-2.5 text-sm">
        <UiSpinner v-if="attachment.isReading" />
        <component :is="attachment.isImage ? Image : FileText" v-else class="size-4 shrink-0" aria-hidden="true" />
        <span class="truncate">{{ attachment.file.name }}</span>
        <UiIconButton :icon="X" :label="t('detach')" size="sm" @click="emit('detach')" />
      </div>
      <span
        :id="counterId"
        class="ml-auto shrink-0 text-xs tabular-nums"
        :class="length > MAX_LENGTH ? 'font-medium text-danger' : 'text-tertiary'"
      >
        {{ formatNumber(length) }} / {{ formatNumber(MAX_LENGTH) }}
      </span>
    </div>
  </div>
</template>
