<script setup lang="ts">
import { LoaderCircle } from '@lucide/vue'
</script>

<template>
  <LoaderCircle class="size-4 shrink-0 animate-spin" aria-hidden="true" />
</template>
