<script setup lang="ts">
import { visiblePieces } from './exact'

defineProps<{ text: string }>()
</script>

<template>
  <template v-for="(piece, index) in visiblePieces(text)" :key="index">
    <mark v-if="index % 2" class="rounded-xs bg-warning text-warning outline outline-current/40" v-text="piece" />
    <span v-else v-text="piece" />
  </template>
</template>
