<script setup lang="ts">
import { computed } from 'vue'
import { ApiError, errorText } from '@/api/problem'
import UiAlert from '@/ui/UiAlert.vue'
import { t } from './text'

const { error } = defineProps<{ error: unknown }>()

const advice = computed(() => error instanceof ApiError && t.find(`failure.${error.code}`))
</script>

<!-- Our advice in the user's language, above the provider's own words. -->
<template>
  <UiAlert>
    <p v-if="advice" class="font-medium">{{ advice }}</p>
    <p :class="{ 'mt-0.5 text-xs': advice }">{{ errorText(error) }}</p>
    <slot />
  </UiAlert>
</template>
