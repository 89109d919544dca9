<script setup lang="ts">
import { DialogContent, DialogOverlay, DialogPortal, DialogRoot, DialogTitle } from 'reka-ui'
import SearchPanel from './SearchPanel.vue'
import { t } from './text'

defineEmits<{ close: [] }>()
</script>

<template>
  <DialogRoot open @update:open="$emit('close')">
    <DialogPortal>
      <DialogOverlay class="fixed inset-0 z-40 animate-fade bg-scrim" />
      <DialogContent
        :aria-describedby="undefined"
        class="fixed inset-0 z-40 flex animate-rise flex-col overflow-hidden bg-raised text-sm outline-none sm:top-[10dvh] sm:mx-auto sm:h-[min(38rem,80dvh)] sm:w-[min(42rem,100vw-2rem)] sm:rounded-xl sm:border sm:shadow-lg"
      >
        <DialogTitle class="sr-only">{{ t('title') }}</DialogTitle>
        <SearchPanel @close="$emit('close')" />
      </DialogContent>
    </DialogPortal>
  </DialogRoot>
</template>
