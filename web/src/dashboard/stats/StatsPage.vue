<script setup lang="ts">
import { ChartNoAxesColumn, Download } from '@lucide/vue'
import { computed, ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { useLoaded } from '@/api/useLoaded'
import PageFrame from '@/shell/PageFrame.vue'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ChartCard from './ChartCard.vue'
import { charts, rankings } from './figures'
import { lastDays } from './period'
import PeriodPicker from './PeriodPicker.vue'
import RankingCard from './RankingCard.vue'
import { t } from './text'

const period = ref(lastDays(30))
const stats = useLoaded(
  () => period.value,
  (query) => unwrap(api.GET('/admin/stats', { params: { query } })),
)

const exports = computed(() =>
  (['series', 'models', 'users', 'tools', 'decisions', 'errors'] as const).map((list) => ({
    label: t(`export.${list}`),
    select: () => location.assign(`/api/v1/admin/stats/export?${new URLSearchParams({ ...period.value, list })}`),
  })),
)
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')" wide>
    <template #actions>
      <UiMenu v-slot="trigger" :label="t('export.label')" :items="exports" align="end">
        <UiButton v-bind="trigger" :icon="Download" :disabled="!!stats.error">{{ t('export.label') }}</UiButton>
      </UiMenu>
    </template>
    <div class="@container flex flex-col gap-4">
      <PeriodPicker v-model="period" />
      <UiError v-if="stats.error" :error="stats.error" @retry="stats.refresh" />
      <UiSkeleton v-else-if="!stats.value" :rows="6" />
      <UiEmpty
        v-else-if="!stats.value.users.length && !stats.value.models.length && !stats.value.tools.length"
        class="rounded-lg border"
        :icon="ChartNoAxesColumn"
        :title="t('empty')"
        :description="t('emptyHint')"
      />
      <template v-else>
        <div class="grid gap-4 @md:grid-cols-2 @4xl:grid-cols-4">
          <ChartCard v-for="chart in charts()" :key="chart.title" :chart :stats="stats.value" />
        </div>
        <div class="grid gap-4 @2xl:grid-cols-2">
          <RankingCard v-for="ranking in rankings(stats.value)" :key="ranking.title" :ranking />
        </div>
      </template>
    </div>
  </PageFrame>
</template>
