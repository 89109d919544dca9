<script setup lang="ts">
import { ChevronRight, Plug } from '@lucide/vue'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { useServices } from '../catalog'
import RiskBadge from '../RiskBadge.vue'
import { t } from '../text'

const RISKS = ['read_only', 'mutating', 'destructive', 'purchase'] as const

const services = useServices()
</script>

<template>
  <PageFrame :title="t('title')" :description="t('settings.description')">
    <PageSection :title="t('settings.services')">
      <UiError v-if="services.error" :error="services.error" @retry="services.retry" />
      <UiSkeleton v-else-if="!services.loaded" />
      <ul v-else class="divide-y overflow-hidden rounded-lg border">
        <li v-for="service in services.items" :key="service.id">
          <RouterLink
            :to="`/settings/tools/${encodeURIComponent(service.id)}`"
            class="flex items-center gap-3 px-4 py-3 transition-colors hover:bg-ghost focus-visible:rounded-lg focus-visible:-outline-offset-2"
          >
            <span class="grid size-9 shrink-0 place-items-center rounded-md bg-ghost text-secondary">
              <Plug class="size-4.5" aria-hidden="true" />
            </span>
            <span class="min-w-0 flex-1">
              <span class="block truncate text-sm font-medium">{{ service.name }}</span>
              <span class="mt-0.5 block truncate text-xs text-tertiary">{{ service.description }}</span>
            </span>
            <ChevronRight class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
          </RouterLink>
        </li>
      </ul>
      <p v-if="services.items.length === 1" class="mt-3 text-sm text-secondary">
        {{ t('noServices') }} {{ t('settings.noServicesHint') }}
      </p>
    </PageSection>
    <PageSection :title="t('settings.defaults')">
      <dl class="grid gap-x-4 gap-y-1 text-sm sm:grid-cols-[auto_1fr] sm:gap-y-3">
        <template v-for="risk in RISKS" :key="risk">
          <dt class="flex"><RiskBadge :risk /></dt>
          <dd class="text-secondary max-sm:mb-3">{{ t(`settings.rule.${risk}`) }}</dd>
        </template>
      </dl>
    </PageSection>
  </PageFrame>
</template>
