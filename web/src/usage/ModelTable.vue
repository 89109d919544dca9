<script setup lang="ts">
import { computed } from 'vue'
import type { Usage } from '@/api/types'
import { formatCost, formatNumber } from '@/i18n/format'
import { t } from './text'

const { models } = defineProps<{ models: Usage['models'] }>()

const total = computed(() =>
  models.reduce((sum, row) => ({
    model: t('models.total'),
    calls: sum.calls + row.calls,
    input_tokens: sum.input_tokens + row.input_tokens,
    output_tokens: sum.output_tokens + row.output_tokens,
    cost: row.cost === null ? sum.cost : (sum.cost ?? 0) + row.cost,
  })),
)
const rows = computed(() => (models.length > 1 ? [...models, total.value] : models))
</script>

<template>
  <div role="group" tabindex="0" :aria-label="t('models.title')" class="relative overflow-x-auto rounded-lg border">
    <table
      class="w-full text-right text-sm tabular-nums [&_:is(th,td)]:px-2 [&_:is(th,td)]:py-2.5 sm:[&_:is(th,td)]:px-4"
    >
      <thead class="text-xs text-tertiary">
        <tr class="*:font-medium">
          <th scope="col" class="text-left">{{ t('models.model') }}</th>
          <th scope="col" class="max-sm:hidden">{{ t('models.calls') }}</th>
          <th scope="col">{{ t('models.input') }}</th>
          <th scope="col">{{ t('models.output') }}</th>
          <th scope="col">{{ t('models.cost') }}</th>
        </tr>
      </thead>
      <tbody>
        <tr
          v-for="(row, index) in rows"
          :key="row.model"
          class="border-t"
          :class="index === models.length && 'font-medium'"
        >
          <th scope="row" class="min-w-24 text-left normal-nums font-[weight:inherit] wrap-anywhere">
            {{ row.model }}
          </th>
          <td class="max-sm:hidden">{{ formatNumber(row.calls) }}</td>
          <td>{{ formatNumber(row.input_tokens) }}</td>
          <td>{{ formatNumber(row.output_tokens) }}</td>
          <td v-if="row.cost !== null">{{ formatCost(row.cost) }}</td>
          <td v-else :title="t('models.noPrice')" class="text-tertiary">
            <span aria-hidden="true">–</span><span class="sr-only">{{ t('models.noPrice') }}</span>
          </td>
        </tr>
      </tbody>
    </table>
  </div>
</template>
