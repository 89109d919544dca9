<script setup lang="ts">
defineProps<{ name: string; description: string }>()
/** The slot takes a badge. */
defineSlots<{ default?(): unknown }>()
const isOn = defineModel<boolean>({ required: true })
</script>

<template>
  <li>
    <label class="flex cursor-pointer items-center gap-3 rounded-md px-2.5 py-1.5 hover:bg-ghost">
      <input v-model="isOn" type="checkbox" class="size-4 shrink-0 accent-accent" />
      <span class="min-w-0 flex-1">
        <span class="block truncate">{{ name }}</span>
        <span class="block truncate text-xs text-tertiary" :title="description">{{ description }}</span>
      </span>
      <slot />
    </label>
  </li>
</template>
