<script setup lang="ts">
import { computed, useId } from 'vue'
import { formatCount, type Ranking } from './figures'
import { t } from './text'

const { ranking } = defineProps<{ ranking: Ranking }>()
const id = useId()
const highest = computed(() => Math.max(1, ...ranking.rows.map(({ value }) => value)))
</script>

<template>
  <section :aria-labelledby="id" class="min-w-0 rounded-lg border p-4">
    <h2 :id class="text-sm text-secondary">{{ ranking.title }}</h2>
    <ol v-if="ranking.rows.length" class="mt-3 flex flex-col gap-3 text-sm">
      <li v-for="row in ranking.rows" :key="row.label">
        <div class="flex items-baseline gap-3">
          <span class="min-w-0 flex-1 truncate" :title="row.label">{{ row.label }}</span>
          <span v-if="row.detail" class="text-xs text-tertiary tabular-nums">{{ row.detail }}</span>
          <span class="font-medium tabular-nums">{{ formatCount(row.value) }}</span>
        </div>
        <div class="mt-1 h-1 rounded-full bg-ghost">
          <div class="h-full rounded-full bg-accent" :style="{ width: `${(100 * row.value) / highest}%` }" />
        </div>
      </li>
    </ol>
    <p v-else class="mt-3 text-sm text-tertiary">{{ t('rank.none') }}</p>
  </section>
</template>
