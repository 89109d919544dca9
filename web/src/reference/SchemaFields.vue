<script setup lang="ts">
import { computed, reactive } from 'vue'
import { objectOf, typeName, type OpenApi, type Schema } from './document'
import { t } from './text'

const props = defineProps<{ document: OpenApi; schema: Schema; marksRequired?: boolean }>()

const object = computed(() => objectOf(props.document, props.schema))
// Nested fields draw only when opened, since a schema may contain itself.
const opened = reactive(new Set<string>())

function limits({ default: fallback, minimum, maximum, maxLength }: Schema): string {
  return [
    fallback !== undefined && t('default', { value: JSON.stringify(fallback) }),
    minimum !== undefined && `≥ ${minimum}`,
    maximum !== undefined && `≤ ${maximum}`,
    maxLength !== undefined && t('maxLength', { value: maxLength }),
  ]
    .filter(Boolean)
    .join(' · ')
}
</script>

<template>
  <ul v-if="object?.properties" class="divide-y divide-(--color-border-tertiary)">
    <li v-for="(field, name) in object.properties" :key="name" class="py-2">
      <p class="flex flex-wrap items-baseline gap-x-2.5 text-xs">
        <code class="text-[0.8125rem] font-semibold">{{ name }}</code>
        <code class="wrap-anywhere text-secondary">{{ typeName(field) }}</code>
        <span v-if="marksRequired && object.required?.includes(name)" class="text-warning">{{ t('required') }}</span>
        <span class="text-tertiary">{{ limits(field) }}</span>
      </p>
      <p v-if="field.description" lang="en" class="mt-0.5 text-sm text-secondary">{{ field.description }}</p>
      <details v-if="objectOf(document, field)" class="mt-1" @toggle="opened.add(name)">
        <summary class="w-fit rounded-xs text-xs text-info">{{ t('fields', { name }) }}</summary>
        <SchemaFields
          v-if="opened.has(name)"
          :document
          :schema="field"
          :marks-required
          class="mt-1 ml-1 border-l pl-4"
        />
      </details>
    </li>
  </ul>
</template>
