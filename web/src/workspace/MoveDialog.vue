<script setup lang="ts">
import { Check, Folder, FolderMinus, Plus } from '@lucide/vue'
import { ListboxContent, ListboxFilter, ListboxItem, ListboxRoot } from 'reka-ui'
import { computed, ref } from 'vue'
import type { Conversation } from '@/api/types'
import { useConversations } from '@/conversations/store'
import { matching } from '@/ui/matching'
import { toast, toastError } from '@/ui/toast'
import UiDialog from '@/ui/UiDialog.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { kinds } from './setup/kinds'
import { useProjects } from './store'
import { t } from './text'

const { conversation } = defineProps<{ conversation: Conversation }>()
const emit = defineEmits<{ close: [] }>()

const { list } = useProjects()
const conversations = useConversations()
const query = ref('')

const options = computed(() => {
  const name = query.value.trim()
  const found = matching(list.items, name, (project) => [project.name, project.description]).map((project) => ({
    key: project.id,
    label: project.name,
    icon: Folder,
    target: () => project,
  }))
  const out = { key: 'out', label: t('move.out'), icon: FolderMinus, target: () => undefined }
  const create = {
    key: 'new',
    label: t('move.create', { name }),
    icon: Plus,
    target: () => kinds.projects.create({ name }),
  }
  const isNew = name && !found.some(({ label }) => label.toLowerCase() === name.toLowerCase())
  return [...(conversation.project_id && !name ? [out] : []), ...found, ...(isNew ? [create] : [])]
})

async function choose(option: (typeof options.value)[number]) {
  const { id } = conversation
  emit('close')
  try {
    const project = await option.target()
    await conversations.move(id, project?.id)
    toast(project ? t('move.moved', { name: project.name }) : t('move.movedOut'))
  } catch (error) {
    toastError(error)
  }
}
</script>

<template>
  <UiDialog :title="t('move.title')" @close="emit('close')">
    <ListboxRoot highlight-on-hover class="flex flex-col gap-2">
      <ListboxFilter
        v-model="query"
        :aria-label="t('move.search')"
        :placeholder="t('move.search')"
        maxlength="100"
        autocomplete="off"
        class="control"
      />
      <div class="h-60 overflow-y-auto">
        <UiError v-if="list.error && !list.loaded" :error="list.error" @retry="list.retry" />
        <UiSkeleton v-else-if="!list.loaded" class="px-3" />
        <ListboxContent v-else-if="options.length" :aria-label="t('projects.title')">
          <ListboxItem
            v-for="option in options"
            :key="option.key"
            :value="option.key"
            class="flex h-10 cursor-pointer items-center gap-2.5 rounded-md px-3 text-sm outline-none data-highlighted:bg-ghost"
            @select="choose(option)"
          >
            <component :is="option.icon" class="size-4 shrink-0 text-secondary" aria-hidden="true" />
            <span class="flex-1 truncate">{{ option.label }}</span>
            <Check
              v-if="option.key === conversation.project_id"
              role="img"
              class="size-4"
              :aria-label="t('move.current')"
            />
          </ListboxItem>
        </ListboxContent>
        <p v-else class="px-4 py-16 text-center text-sm text-secondary">{{ t('move.none') }}</p>
      </div>
    </ListboxRoot>
  </UiDialog>
</template>
