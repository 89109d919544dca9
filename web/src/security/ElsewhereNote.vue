<script setup lang="ts">
import UiAlert from '@/ui/UiAlert.vue'

defineProps<{ origin: string }>()
</script>

<!-- A server can have several addresses, and browsers tie passkeys and cookies to one. -->
<template>
  <UiAlert tone="info">
    <slot /> <a :href="origin + $route.path" class="font-medium underline">{{ origin }}</a>
  </UiAlert>
</template>
