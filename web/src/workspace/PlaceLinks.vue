<script setup lang="ts">
import { Folder } from '@lucide/vue'
import { computed } from 'vue'
import type { Place } from '@/conversations/place'
import AssistantAvatar from './AssistantAvatar.vue'
import { useAssistants, useProjects } from './store'

const { place } = defineProps<{ place: Place }>()

const project = computed(() => place.project_id && useProjects().byId.get(place.project_id))
const assistant = computed(() => place.assistant_id && useAssistants().byId.get(place.assistant_id))
const link =
  'flex h-8 max-w-[28%] shrink-0 items-center gap-1.5 rounded-md px-2 text-sm text-secondary hover:bg-ghost hover:text-primary'
</script>

<template>
  <RouterLink v-if="project" :to="`/projects/${project.id}`" :class="link">
    <Folder class="size-4 shrink-0" aria-hidden="true" /><span class="truncate">{{ project.name }}</span>
  </RouterLink>
  <RouterLink v-if="assistant" :to="`/assistants/${assistant.id}`" :class="link">
    <AssistantAvatar :assistant size="sm" /><span class="truncate">{{ assistant.name }}</span>
  </RouterLink>
</template>
