<script setup lang="ts">
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import UiButton from '@/ui/UiButton.vue'
import { t } from '../text'

defineEmits<{ close: [] }>()
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="fixed inset-0 z-40 animate-fade bg-scrim" />
      <DialogContent
        :aria-describedby="undefined"
        class="fixed inset-x-0 bottom-0 z-40 max-h-[80dvh] animate-rise overflow-y-auto rounded-t-2xl border-t bg-raised p-2 pb-[max(1.25rem,env(safe-area-inset-bottom))] shadow-lg outline-none"
      >
        <div class="flex h-12 items-center justify-between pl-3">
          <DialogTitle class="font-semibold">{{ t('toolbar.title') }}</DialogTitle>
          <UiButton variant="ghost" @click="$emit('close')">{{ t('toolbar.done') }}</UiButton>
        </div>
        <div data-drawer class="flex flex-col"><slot /></div>
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>
