<script setup lang="ts">
import { Folder } from '@lucide/vue'
import { computed } from 'vue'
import type { Place } from '@/conversations/place'
import AssistantAvatar from './AssistantAvatar.vue'
import SetupMissing from './setup/SetupMissing.vue'
import { useAssistants, useProjects } from './store'

const { place } = defineProps<{ place: Place }>()

const shelf = computed(() => (place.assistant_id ? useAssistants() : useProjects()))
const setup = computed(() => shelf.value.byId.get(place.assistant_id ?? place.project_id ?? ''))
</script>

<template>
  <div class="flex flex-[4] flex-col items-center justify-center px-6 py-7 text-center sm:justify-end">
    <template v-if="setup">
      <AssistantAvatar v-if="place.assistant_id" :assistant="setup" size="lg" />
      <span v-else class="grid size-14 place-items-center rounded-xl bg-tertiary text-secondary">
        <Folder class="size-6" aria-hidden="true" />
      </span>
      <p class="mt-4 text-2xl font-medium tracking-tight wrap-anywhere sm:text-3xl">{{ setup.name }}</p>
      <p v-if="setup.description" class="mt-2 line-clamp-3 max-w-xl text-sm wrap-anywhere text-secondary">
        {{ setup.description }}
      </p>
    </template>
    <SetupMissing v-else-if="shelf.list.loaded" :kind="place.assistant_id ? 'assistants' : 'projects'" />
  </div>
</template>
