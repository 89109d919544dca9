<script setup lang="ts">
import { X } from '@lucide/vue'
import { DialogContent, DialogDescription, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import { onUnmounted } from 'vue'
import { t } from './text'
import UiIconButton from './UiIconButton.vue'

// A dialog is open for as long as it is mounted, so each opening starts with a fresh form.
const { role = 'dialog' } = defineProps<{
  title: string
  description?: string
  wide?: boolean
  role?: 'dialog' | 'alertdialog'
}>()
defineEmits<{ close: []; submit: [] }>()

const opener = document.activeElement
onUnmounted(() => opener instanceof HTMLElement && opener.focus())
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="fixed inset-0 z-40 grid animate-fade place-items-center overflow-y-auto bg-scrim p-3">
        <!-- A stray click beside the dialog must not throw away what was typed. -->
        <DialogContent
          :role
          v-bind="description ? {} : { 'aria-describedby': undefined }"
          class="relative w-full min-w-0 animate-rise rounded-xl border bg-raised p-5 shadow-lg outline-none sm:p-6"
          :class="wide ? 'max-w-xl' : 'max-w-md'"
          @interact-outside.prevent
          @close-auto-focus.prevent
        >
          <DialogTitle class="pr-8 text-lg font-semibold wrap-anywhere">{{ title }}</DialogTitle>
          <DialogDescription v-if="description" class="mt-1 text-sm wrap-anywhere text-secondary">
            {{ description }}
          </DialogDescription>
          <form @submit.prevent="$emit('submit')">
            <div v-if="$slots.default" class="mt-5 flex flex-col gap-4"><slot /></div>
            <div v-if="$slots.actions" class="mt-6 flex flex-wrap justify-end gap-2"><slot name="actions" /></div>
          </form>
          <UiIconButton :icon="X" :label="t('close')" class="absolute top-4 right-4" @click="$emit('close')" />
        </DialogContent>
      </DialogOverlay>
    </DialogPortal>
  </DialogRoot>
</template>
