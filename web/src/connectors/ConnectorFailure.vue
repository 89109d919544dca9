<script setup lang="ts">
import { computed } from 'vue'
import { ApiError, errorText } from '@/api/problem'
import UiAlert from '@/ui/UiAlert.vue'

const { error } = defineProps<{ error: unknown }>()

// What exactly is wrong with a server's OAuth is for whoever runs it, and comes only in English.
const detail = computed(() => error instanceof ApiError && error.code === 'oauth_invalid' && error.message)
</script>

<template>
  <UiAlert>
    {{ errorText(error) }}
    <p v-if="detail" lang="en" class="mt-1 text-xs">{{ detail }}</p>
  </UiAlert>
</template>
