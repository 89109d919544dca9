<script setup lang="ts">
import { computed } from 'vue'
import type { Model } from '@/api/types'
import ProviderMark from './ProviderMark.vue'
import { t } from './text'

const { models } = defineProps<{ models: Model[] }>()

const names = computed(() => new Set(models.map(({ provider }) => provider)))
const modelsOf = (name: string) => models.filter(({ provider }) => provider === name).map((model) => model.name)
</script>

<!-- What a user who is no admin sees of the providers for everyone: their models, but not how they are reached. -->
<template>
  <ul class="divide-y rounded-lg border">
    <li v-for="name in names" :key="name" class="flex items-center gap-3 px-4 py-3">
      <ProviderMark />
      <div class="min-w-0">
        <p class="truncate text-sm font-medium">{{ name }}</p>
        <p class="mt-0.5 truncate text-xs text-tertiary">
          {{ t('list.count', { count: modelsOf(name).length }) }} · {{ modelsOf(name).slice(0, 10).join(', ') }}
        </p>
      </div>
    </li>
  </ul>
</template>
