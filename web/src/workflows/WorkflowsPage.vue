<script setup lang="ts">
import PageFrame from '@/shell/PageFrame.vue'
import { kinds } from './kinds'
import { t } from './text'
</script>

<template>
  <PageFrame :title="t('all')" :description="t('description')">
    <ul class="grid gap-3 sm:grid-cols-2">
      <li v-for="{ name, to, icon } in kinds" :key="name">
        <RouterLink :to class="block h-full rounded-lg border p-5 transition-colors hover:bg-ghost">
          <span class="mb-4 flex size-10 items-center justify-center rounded-lg bg-info text-info">
            <component :is="icon" class="size-5" aria-hidden="true" />
          </span>
          <h2 class="font-medium">{{ t(`${name}.title`) }}</h2>
          <p class="mt-1 text-sm text-secondary">{{ t(`${name}.description`) }}</p>
        </RouterLink>
      </li>
    </ul>
  </PageFrame>
</template>
