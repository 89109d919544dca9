<script setup lang="ts">
import { FileUp } from '@lucide/vue'
import { t } from './text'
</script>

<template>
  <Teleport to="body">
    <div role="status" class="pointer-events-none fixed inset-0 z-50 grid animate-fade place-items-center bg-scrim p-6">
      <div class="rounded-2xl border-2 border-dashed border-info bg-raised px-10 py-9 text-center shadow-lg">
        <FileUp class="mx-auto mb-3 size-8 text-info" aria-hidden="true" />
        <p class="text-lg font-semibold">{{ t('drop') }}</p>
        <p class="mt-1 text-sm text-secondary">{{ t('dropHint') }}</p>
      </div>
    </div>
  </Teleport>
</template>
