<script setup lang="ts">
import { computed } from 'vue'
import UiCommand from '@/ui/UiCommand.vue'
import { schemaOf, type OpenApi, type Operation, type Schema } from './document'
import { curlExample } from './example'
import SchemaFields from './SchemaFields.vue'
import { t } from './text'

const { document, operation } = defineProps<{ document: OpenApi; operation: Operation; baseUrl: string }>()

const parameters = computed<Schema | undefined>(
  () =>
    operation.parameters && {
      required: operation.parameters.filter(({ required }) => required).map(({ name }) => name),
      properties: Object.fromEntries(
        operation.parameters.map(({ name, schema, description }) => [name, { description, ...schema }]),
      ),
    },
)
const body = computed(() => schemaOf(operation.requestBody))
const answers = computed(() => Object.entries(operation.responses ?? {}).filter(([status]) => status.startsWith('2')))
</script>

<template>
  <div class="flex flex-col gap-5 px-4 pt-1 pb-5 [&_h3]:text-sm [&_h3]:font-semibold">
    <p v-if="operation.description" lang="en" class="text-sm whitespace-pre-line text-secondary">
      {{ operation.description }}
    </p>
    <UiCommand :text="curlExample(document, operation, baseUrl)" />
    <div v-if="parameters">
      <h3>{{ t('parameters') }}</h3>
      <SchemaFields :document :schema="parameters" marks-required />
    </div>
    <div v-if="body">
      <h3>{{ t('body') }}</h3>
      <SchemaFields :document :schema="body" marks-required />
    </div>
    <div v-for="[status, answer] in answers" :key="status">
      <h3>
        {{ t('answer', { status }) }}
        <span lang="en" class="ml-1 font-normal text-tertiary">{{ answer.description }}</span>
      </h3>
      <SchemaFields :document :schema="schemaOf(answer) ?? {}" />
    </div>
  </div>
</template>
