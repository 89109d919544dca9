<script setup lang="ts">
import { ChartNoAxesColumn, Gauge } from '@lucide/vue'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import LimitMeter from './LimitMeter.vue'
import ModelTable from './ModelTable.vue'
import { t } from './text'
import { useUsage } from './useUsage'

const { usage, error, now, reload } = useUsage()
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')">
    <UiError v-if="error" :error @retry="reload" />
    <UiSkeleton v-else-if="!usage" :rows="5" />
    <template v-else>
      <PageSection :title="t('limits.title')" :description="usage.limits.length ? t('limits.description') : undefined">
        <ul v-if="usage.limits.length" class="divide-y rounded-lg border">
          <LimitMeter v-for="limit in usage.limits" :key="limit.per + limit.unit" :limit :now />
        </ul>
        <UiEmpty
          v-else
          class="rounded-lg border"
          :icon="Gauge"
          :title="t('limits.none')"
          :description="t('limits.noneHint')"
        />
      </PageSection>
      <PageSection :title="t('models.title')" :description="t('models.description')">
        <ModelTable v-if="usage.models.length" :models="usage.models" />
        <UiEmpty
          v-else
          class="rounded-lg border"
          :icon="ChartNoAxesColumn"
          :title="t('models.none')"
          :description="t('models.noneHint')"
        />
      </PageSection>
    </template>
  </PageFrame>
</template>
