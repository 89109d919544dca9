<script setup lang="ts">
import { boundText } from './data'

const props = defineProps<{ bind?: string; format?: string; tone?: string }>()
</script>

<template>
  <span class="badge" :data-tone="tone ?? ''">
    <template v-if="boundText(props)">{{ boundText(props) }}</template>
    <slot v-else />
  </span>
</template>

<style>
:host {
  display: inline-block;
}
</style>
