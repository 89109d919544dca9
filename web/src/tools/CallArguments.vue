<script setup lang="ts">
import { computed } from 'vue'
import { toArguments } from './arguments'
import { visible } from './exact'
import MarkedText from './MarkedText.vue'
import { t } from './text'
import TextBox from './TextBox.vue'

const { json } = defineProps<{ json: string }>()

const rows = computed(() => toArguments(json))
const hidesSomething = computed(() =>
  (rows.value?.flatMap(({ name, value }) => [name, value]) ?? [json]).some((text) => visible(text) !== text),
)
</script>

<template>
  <TextBox v-if="json !== '{}'" :label="t('details.arguments')" :text="json">
    <dl v-if="rows" class="grid-cols-[fit-content(40%)_minmax(0,1fr)] sm:grid">
      <div
        v-for="({ name, value }, index) in rows"
        :key="index"
        class="col-span-2 sm:grid grid-cols-subgrid gap-x-4 border-t py-1.5 first:border-0 first:pt-0 last:pb-0"
      >
        <dt class="text-tertiary"><MarkedText :text="name" /></dt>
        <dd><MarkedText :text="value" /></dd>
      </div>
    </dl>
    <MarkedText v-else :text="json" />
    <template #note>
      <p v-if="hidesSomething" class="border-t px-3 py-2 text-xs text-warning">{{ t('exact.hidden') }}</p>
    </template>
  </TextBox>
</template>
