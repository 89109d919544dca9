<script setup lang="ts">
import { computed } from 'vue'
import { useModels } from '@/chat/models'
import { caveatsOf } from './describe'
import FileChip from './FileChip.vue'
import FileNote from './FileNote.vue'
import RemoveButton from './RemoveButton.vue'
import { t } from './text'
import type { StoredFile } from './upload'

const { files, model } = defineProps<{ files: StoredFile[]; model?: string | null; isEditing?: boolean }>()
defineEmits<{ keep: [files: StoredFile[]] }>()

const models = useModels()
const caveats = computed(() => caveatsOf(files, models.byRef.get(model ?? '')))
</script>

<template>
  <div class="mb-2 flex max-w-full flex-col items-end">
    <ul
      :aria-label="t('list')"
      class="flex max-w-full flex-wrap items-end justify-end"
      :class="isEditing ? 'gap-3 p-2' : 'gap-2'"
    >
      <li v-for="file in files" :key="file.id" class="relative max-w-full">
        <FileChip :file :is-large="!isEditing" />
        <RemoveButton
          v-if="isEditing"
          :name="file.name"
          @click="
            $emit(
              'keep',
              files.filter(({ id }) => id !== file.id),
            )
          "
        />
      </li>
    </ul>
    <FileNote v-for="(caveat, index) in caveats" :key="index" :name="caveat.name">{{ caveat.text }}</FileNote>
  </div>
</template>
