<script setup lang="ts">
import { computed } from 'vue'
import { ApiError, errorText } from '@/api/problem'
import UiAlert from '@/ui/UiAlert.vue'
import { t } from './text'

const { error } = defineProps<{ error: unknown }>()
const code = computed(() => error instanceof ApiError && error.code)
</script>

<template>
  <UiAlert v-if="error">
    {{ errorText(error) }}
    <RouterLink v-if="code === 'last_admin'" to="/dashboard/users" class="font-medium underline">
      {{ t('delete.toUsers') }}
    </RouterLink>
    <RouterLink v-else-if="code === 'last_team_admin'" to="/settings/teams" class="font-medium underline">
      {{ t('delete.toTeams') }}
    </RouterLink>
  </UiAlert>
</template>
