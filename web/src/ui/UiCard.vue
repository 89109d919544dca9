<script setup lang="ts">
defineProps<{ to: string; title: string; description?: string }>()
/** The whole card is a link. `actions` are buttons on top of it, and `footer` is a quiet last line. */
defineSlots<{ mark?(): unknown; actions?(): unknown; footer?(): unknown }>()
</script>

<template>
  <div
    class="relative flex min-h-32 min-w-0 flex-col gap-1.5 rounded-lg border bg-raised p-4 transition hover:border-primary hover:shadow-sm"
  >
    <div class="flex items-center gap-2.5">
      <slot name="mark" />
      <h2 class="min-w-0 flex-1 truncate font-medium">
        <RouterLink
          :to
          :title
          class="outline-none after:absolute after:inset-0 after:rounded-lg after:outline-accent focus-visible:after:outline-2 focus-visible:after:outline-solid"
        >
          {{ title }}
        </RouterLink>
      </h2>
      <div v-if="$slots.actions" class="relative -my-1 -mr-2 flex items-center"><slot name="actions" /></div>
    </div>
    <p v-if="description" class="line-clamp-2 text-sm wrap-anywhere text-secondary">{{ description }}</p>
    <div v-if="$slots.footer" class="mt-auto flex flex-wrap items-center gap-x-2 pt-2 text-xs text-tertiary">
      <slot name="footer" />
    </div>
  </div>
</template>
