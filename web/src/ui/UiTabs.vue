<script setup lang="ts">
/** Each tab is a page of its own, so they are links. */
defineProps<{ label: string; tabs: { to: string; label: string }[] }>()
</script>

<template>
  <nav :aria-label="label" class="flex flex-wrap gap-x-5 border-b">
    <RouterLink
      v-for="tab in tabs"
      :key="tab.to"
      :to="tab.to"
      replace
      :aria-current="$route.path === tab.to ? 'page' : undefined"
      class="-mb-px flex h-10 items-center border-b-2 border-transparent text-sm font-medium text-secondary transition-colors hover:text-primary aria-[current]:border-accent aria-[current]:text-primary"
    >
      {{ tab.label }}
    </RouterLink>
  </nav>
</template>
