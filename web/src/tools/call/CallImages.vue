<script setup lang="ts">
import { ref } from 'vue'
import { t } from '../text'
import { fileUrl } from '@/files/links'

defineProps<{ ids: string[] }>()

const enlarged = ref<string>()
</script>

<template>
  <div class="flex flex-wrap items-start gap-2">
    <button
      v-for="(id, index) in ids"
      :key="id"
      type="button"
      data-unfolds
      :aria-pressed="id === enlarged"
      class="max-w-full rounded-lg"
      :class="id === enlarged ? 'cursor-zoom-out' : 'cursor-zoom-in'"
      @click="enlarged = id === enlarged ? undefined : id"
    >
      <img
        :src="fileUrl(id)"
        :alt="t('details.image', { number: index + 1 })"
        loading="lazy"
        class="min-h-6 min-w-6 rounded-lg object-contain shadow-hairline"
        :class="id !== enlarged && 'max-h-48'"
      />
    </button>
  </div>
</template>
