<script setup lang="ts">
import { computed, inject } from 'vue'
import SourceLink from './SourceLink.vue'
import { sourcesKey } from './sources'

const { written } = defineProps<{ written: string }>()

const sources = inject(sourcesKey, () => [])
const cited = computed(() =>
  (written.match(/\d+/g) ?? []).map((digits) => ({
    digits,
    source: sources().find(({ number }) => number === Number(digits)),
  })),
)
</script>

<template>
  <template v-if="cited.some(({ source }) => source)">
    <template v-for="({ digits, source }, index) in cited" :key="index">
      <SourceLink
        v-if="source"
        :source
        class="relative -top-px mx-0.5 inline-flex h-5 min-w-5 items-center justify-center rounded-full bg-info px-1.5 text-xs font-medium text-info no-underline hover:brightness-95"
      >
        {{ source.number }}
      </SourceLink>
      <span v-else>[{{ digits }}]</span>
    </template>
  </template>
  <template v-else>{{ written }}</template>
</template>
