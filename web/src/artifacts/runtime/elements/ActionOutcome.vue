<script setup lang="ts">
import type { Outcome } from './action'

defineProps<{ outcome?: Outcome }>()
</script>

<template>
  <p v-if="outcome" :role="outcome.tone === 'danger' ? 'alert' : 'status'" :data-tone="outcome.tone" class="outcome">
    {{ outcome.text }}
  </p>
</template>

<style>
.outcome {
  padding-top: 0.25rem;
  color: var(--tone);
}
</style>
