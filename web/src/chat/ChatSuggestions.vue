<script setup lang="ts">
import { useInstance } from '@/shell/instance'
import { localized } from '@/i18n'
import { t } from './text'

/** Hidden, it keeps its room, which holds the composer in the middle. */
defineProps<{ isHidden: boolean }>()
defineEmits<{ choose: [prompt: string] }>()

const instance = useInstance()
</script>

<template>
  <div class="mx-auto w-full max-w-3xl px-4 pt-1 pb-4 max-sm:overflow-y-auto sm:flex-[5]">
    <ul
      v-if="!isHidden && instance.info?.suggestions.length"
      :aria-label="t('suggestions')"
      class="flex flex-wrap justify-center gap-2"
    >
      <li v-for="({ label, prompt }, index) in instance.info.suggestions" :key="index">
        <button
          type="button"
          class="min-h-9 rounded-full border px-3.5 py-1 text-sm text-secondary transition-colors hover:bg-ghost hover:text-primary"
          :title="localized(prompt)"
          @click="$emit('choose', localized(prompt))"
        >
          {{ localized(label) }}
        </button>
      </li>
    </ul>
  </div>
</template>
