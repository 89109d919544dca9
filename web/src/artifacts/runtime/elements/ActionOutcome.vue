<script setup lang="ts">
import { useTemplateRef, watch } from 'vue'
import type { Outcome } from './action'

defineProps<{ outcome?: Outcome }>()

const shown = useTemplateRef('shown')
watch(shown, () => shown.value?.scrollIntoView({ block: 'nearest' }))
</script>

<template>
  <p
    v-if="outcome"
    ref="shown"
    :role="outcome.tone === 'danger' ? 'alert' : 'status'"
    :data-tone="outcome.tone"
    class="outcome"
  >
    {{ outcome.text }}
  </p>
</template>

<style>
.outcome {
  padding-top: 0.25rem;
  color: var(--tone);
}
</style>
