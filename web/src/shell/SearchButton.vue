<script setup lang="ts">
import { Search } from '@lucide/vue'
import { isApple } from '@/shortcuts/keys'
import { shellDialog } from './dialogs'
import { t } from './text'
</script>

<template>
  <button
    type="button"
    aria-haspopup="dialog"
    :aria-keyshortcuts="isApple ? 'Meta+K' : 'Control+K'"
    class="flex h-9 items-center gap-2.5 rounded-md px-2.5 text-sm transition-colors hover:bg-ghost focus-visible:-outline-offset-2 max-md:h-10"
    @click="shellDialog = 'search'"
  >
    <Search class="size-4 shrink-0 text-secondary" aria-hidden="true" />{{ t('search') }}
    <kbd aria-hidden="true" class="ml-auto font-sans text-xs text-tertiary pointer-coarse:hidden">
      {{ isApple ? '⌘' : t('control') }} K
    </kbd>
  </button>
</template>
