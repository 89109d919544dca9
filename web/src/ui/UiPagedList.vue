<script setup lang="ts">
import type { usePages } from '@/api/pages'
import { t } from './text'
import UiButton from './UiButton.vue'
import UiError from './UiError.vue'
import UiSkeleton from './UiSkeleton.vue'

defineProps<{ list: ReturnType<typeof usePages<unknown>>; empty?: boolean }>()
</script>

<template>
  <div>
    <div class="rounded-lg border">
      <UiError v-if="list.error" :error="list.error" @retry="list.retry" />
      <UiSkeleton v-else-if="!list.loaded" class="m-4" />
      <slot v-else-if="empty" name="empty" />
      <ul v-else class="divide-y">
        <slot />
      </ul>
    </div>
    <UiButton v-if="list.cursor" :busy="list.busy" class="mt-3 w-full" @click="list.more">
      {{ t('showMore') }}
    </UiButton>
  </div>
</template>
