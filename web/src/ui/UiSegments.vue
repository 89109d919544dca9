<script setup lang="ts" generic="T extends string">
import { useId, type Component } from 'vue'

defineProps<{ label: string; options: readonly { value: T; label: string; icon?: Component }[] }>()
const value = defineModel<T>({ required: true })
const name = useId()
</script>

<template>
  <fieldset class="min-w-0">
    <legend class="mb-1.5 text-sm font-medium">{{ label }}</legend>
    <div class="flex h-10 rounded-md bg-ghost p-0.5">
      <label
        v-for="option in options"
        :key="option.value"
        class="relative flex flex-1 items-center justify-center gap-2 rounded-sm px-3 text-sm font-medium whitespace-nowrap text-secondary transition hover:text-primary has-checked:bg-raised has-checked:text-primary has-checked:shadow-sm has-focus-visible:outline-2 dark:has-checked:bg-(--color-border-primary)"
      >
        <input
          v-model="value"
          type="radio"
          :name
          :value="option.value"
          class="absolute inset-0 cursor-pointer appearance-none outline-none"
        />
        <component :is="option.icon" v-if="option.icon" class="size-4 shrink-0" aria-hidden="true" />
        {{ option.label }}
      </label>
    </div>
  </fieldset>
</template>
