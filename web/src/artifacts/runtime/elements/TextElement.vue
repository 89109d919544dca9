<script setup lang="ts">
import { boundText } from './data'

const props = defineProps<{ bind?: string; format?: string; tone?: string; small?: boolean }>()
</script>

<template>
  <p :data-tone="tone" :class="{ small }">
    <span v-if="boundText(props)">{{ boundText(props) }}</span>
    <slot v-else />
  </p>
</template>

<style>
p[data-tone] {
  color: var(--tone);
}

span {
  white-space: pre-line;
}

.small {
  font-size: var(--font-text-xs-size);
}
</style>
