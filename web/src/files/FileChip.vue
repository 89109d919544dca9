<script setup lang="ts">
import { ref } from 'vue'
import { useOnlooker } from '@/chat/onlooker'
import { factsOf, type ShownFile } from './describe'
import FilePreview from './FilePreview.vue'
import FileTile from './FileTile.vue'
import { fileUrl } from './links'
import { t } from './text'

defineProps<{ file: ShownFile; isLarge?: boolean }>()

const onlooker = useOnlooker()
const isOpen = ref(false)
const isBroken = ref(false)
</script>

<template>
  <div v-if="onlooker" class="overflow-hidden rounded-lg border bg-raised">
    <FileTile :name="file.name" :detail="factsOf(file)" :kind="file.kind" />
  </div>
  <button
    v-else
    type="button"
    aria-haspopup="dialog"
    :aria-label="t('open', { name: file.name })"
    class="block max-w-full overflow-hidden rounded-lg border bg-raised transition-colors hover:bg-tertiary"
    @click="isOpen = true"
  >
    <img
      v-if="file.kind === 'image' && !isBroken"
      :src="fileUrl(file.id)"
      :alt="file.name"
      :title="file.name"
      loading="lazy"
      class="object-cover"
      :class="isLarge ? 'h-36 max-w-64 min-w-20' : 'size-14'"
      @error="isBroken = true"
    />
    <FileTile v-else :name="file.name" :detail="factsOf(file)" :kind="file.kind" />
  </button>
  <FilePreview v-if="isOpen" :file @close="isOpen = false" />
</template>
