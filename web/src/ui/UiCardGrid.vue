<script setup lang="ts" generic="Item extends { id: string; name: string; description?: string }">
import { SearchX } from '@lucide/vue'
import { computed, ref } from 'vue'
import { matching } from './matching'
import { t } from './text'
import UiEmpty from './UiEmpty.vue'
import UiError from './UiError.vue'
import UiInput from './UiInput.vue'
import UiSkeleton from './UiSkeleton.vue'

const { list } = defineProps<{
  /** The whole list, which is searched by name and description. */
  list: { items: readonly Item[]; loaded: boolean; error?: unknown; retry: () => unknown }
  label: string
  searchLabel: string
}>()
/** The default slot draws an item, as a UiCard. */
defineSlots<{ default(props: { item: Item }): unknown; empty(): unknown }>()

const query = ref('')
const shown = computed(() => matching(list.items, query.value, (item) => [item.name, item.description ?? '']))
</script>

<template>
  <UiError v-if="list.error && !list.loaded" :error="list.error" @retry="list.retry" />
  <UiSkeleton v-else-if="!list.loaded" :rows="4" />
  <div v-else-if="!list.items.length" class="rounded-lg border"><slot name="empty" /></div>
  <div v-else class="-mt-2 flex flex-col gap-4">
    <UiInput v-model="query" type="search" :label="searchLabel" :placeholder="searchLabel" hide-label />
    <ul v-if="shown.length" :aria-label="label" class="grid gap-3 sm:grid-cols-2">
      <li v-for="item in shown" :key="item.id" class="grid min-w-0"><slot :item /></li>
    </ul>
    <UiEmpty v-else role="status" :icon="SearchX" :title="t('noMatch', { query: query.trim() })" />
  </div>
</template>
