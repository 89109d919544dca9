<script setup lang="ts">
import { Paperclip } from '@lucide/vue'
import { defineAsyncComponent, onScopeDispose, ref, useTemplateRef } from 'vue'
import { t } from '@/chat/text'
import { toastError } from '@/ui/toast'
import UiIconButton from '@/ui/UiIconButton.vue'
import type { Attachments } from './useAttachments'

/** A paste of more characters becomes a file. */
const LONG_PASTE = 10_000

const DropHint = defineAsyncComponent(() => import('./DropHint.vue'))

const { attachments } = defineProps<{ attachments: Attachments }>()
const emit = defineEmits<{ attached: []; text: [text: string] }>()

const picker = useTemplateRef('picker')
/** A drag enters each element before it leaves the last, so a count tells when it has left the window. */
const dragDepth = ref(0)

function attach(files?: FileList | null) {
  const chosen = [...(files ?? [])]
  if (!chosen.length) return
  attachments.receive((tray) => tray.add(chosen)).catch(toastError)
  if (picker.value) picker.value.value = ''
  emit('attached')
}

function onPaste(event: ClipboardEvent) {
  const { clipboardData: data, target } = event
  if (!data || !(target instanceof Node) || (target !== document.body && !picker.value?.form?.contains(target))) return
  const text = data.getData('text/plain')
  // Office programs put a picture of the selection beside its text.
  if (data.files.length && !(text && data.types.includes('text/html'))) {
    event.preventDefault()
    attach(data.files)
  } else if (text.length > LONG_PASTE) {
    event.preventDefault()
    const keep = () => emit('text', text)
    attachments.receive((tray) => tray.paste(text)).then((hasRoom) => hasRoom || keep(), keep)
  }
}

function onDrag(event: DragEvent) {
  if (!event.dataTransfer?.types.includes('Files')) return
  event.preventDefault()
  if (event.type === 'dragenter') dragDepth.value++
  if (event.type === 'dragleave') dragDepth.value = Math.max(0, dragDepth.value - 1)
  if (event.type !== 'drop') return
  dragDepth.value = 0
  attach(event.dataTransfer.files)
}

const listening = new AbortController()
const { signal } = listening
addEventListener('paste', onPaste, { signal })
for (const type of ['dragenter', 'dragover', 'dragleave', 'drop'] as const) addEventListener(type, onDrag, { signal })
onScopeDispose(() => listening.abort())
</script>

<template>
  <UiIconButton :icon="Paperclip" :label="t('composer.attach')" size="sm" @click="picker?.click()" />
  <input ref="picker" type="file" multiple hidden :aria-label="t('composer.attach')" @change="attach(picker?.files)" />
  <DropHint v-if="dragDepth > 0" />
</template>
