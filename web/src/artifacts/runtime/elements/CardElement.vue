<script setup lang="ts">
defineProps<{ title?: string; subtitle?: string }>()
</script>

<template>
  <!-- The empty title keeps the element's own from showing as a tooltip. -->
  <div class="box stack" title="">
    <div v-if="title || subtitle">
      <h2 v-if="title">{{ title }}</h2>
      <p v-if="subtitle" class="quiet">{{ subtitle }}</p>
    </div>
    <slot />
  </div>
</template>

<style>
h2 {
  font-size: inherit;
  font-weight: var(--font-weight-semibold);
}
</style>
