<script setup lang="ts">
import { useId } from 'vue'

defineProps<{ title: string; description?: string }>()
const id = useId()
</script>

<template>
  <section :aria-labelledby="id" class="not-first:border-t not-first:pt-10">
    <div class="mb-5 flex flex-wrap items-start justify-between gap-x-6 gap-y-3">
      <div class="min-w-0 flex-1" :class="{ 'basis-64': description }">
        <h2 :id class="font-semibold">{{ title }}</h2>
        <p v-if="description" class="mt-1 text-sm text-secondary">{{ description }}</p>
      </div>
      <div v-if="$slots.actions" class="flex flex-wrap gap-2"><slot name="actions" /></div>
    </div>
    <slot />
  </section>
</template>
