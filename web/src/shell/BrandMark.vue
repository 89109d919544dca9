<script setup lang="ts">
import { useInstance } from './instance'

const instance = useInstance()
</script>

<template>
  <RouterLink to="/" class="flex min-w-0 items-center gap-2 rounded-md font-semibold tracking-tight">
    <img :src="instance.logo" alt="" class="h-6 max-w-24 shrink-0 object-contain" />
    <span class="truncate">{{ instance.name }}</span>
  </RouterLink>
</template>
