<script setup lang="ts">
import { computed, useTemplateRef, watchPostEffect } from 'vue'
import type { Field } from './form'
import { t } from './text'

const { field } = defineProps<{ field: Extract<Field, { kind: 'many' }>; label: string }>()
const emit = defineEmits<{ change: [value: string[]] }>()

const group = useTemplateRef('group')
const picked = computed({ get: () => field.value, set: (value) => emit('change', value) })

const problem = computed(() => {
  const { value, required, min = 0, max = Infinity } = field
  if (value.length < min && (required || value.length)) return t('form.atLeast', { count: min })
  return value.length > max ? t('form.atMost', { count: max }) : ''
})

// HTML has no rule for how many boxes are ticked, but reports this one like its own.
watchPostEffect(() => group.value?.querySelector('input')?.setCustomValidity(problem.value))
</script>

<template>
  <fieldset ref="group" class="min-w-0">
    <legend class="mb-1 font-medium">{{ label }}</legend>
    <div class="flex flex-wrap gap-x-5">
      <label v-for="option in field.options" :key="option.value" class="flex min-h-8 items-center gap-2">
        <input v-model="picked" type="checkbox" :value="option.value" class="size-4 shrink-0 accent-accent" />
        {{ option.label }}
      </label>
    </div>
    <p v-if="field.hint" class="text-xs text-tertiary">{{ field.hint }}</p>
  </fieldset>
</template>
