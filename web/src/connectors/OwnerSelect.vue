<script setup lang="ts">
import { computed, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import UiSelect from '@/ui/UiSelect.vue'
import { t } from './text'

/** The id of a team that the user is an admin of, or empty for their own. */
const teamId = defineModel<string>({ required: true })

const teams = usePages((cursor) => unwrap(api.GET('/teams', { params: { query: { cursor, limit: 200 } } })))
watch(
  () => teams.cursor,
  (cursor) => cursor && teams.more(),
)

const options = computed(() => [
  { value: '', label: t('form.onlyMe') },
  ...teams.items
    .filter(({ personal, role }) => !personal && role === 'admin')
    .map(({ id, name }) => ({ value: id, label: name })),
])
</script>

<template>
  <UiSelect v-if="options.length > 1" v-model="teamId" :label="t('form.owner')" :options />
</template>
