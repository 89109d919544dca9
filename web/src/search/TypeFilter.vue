<script setup lang="ts">
import { useId } from 'vue'
import { t } from './text'
import { hitTypes, type HitType } from './useSearch'

defineProps<{ countOf: (type: HitType) => string }>()
const chosen = defineModel<HitType>()
const name = useId()
</script>

<template>
  <div role="radiogroup" :aria-label="t('filter')" class="flex shrink-0 gap-1 overflow-x-auto px-2.5 pt-2.5 pb-1">
    <label
      v-for="type in [undefined, ...hitTypes]"
      :key="type ?? 'all'"
      class="relative flex h-7 shrink-0 items-center gap-1.5 rounded-full px-3 text-secondary transition-colors hover:bg-ghost has-checked:bg-inverse has-checked:text-inverse has-focus-visible:outline-2 has-focus-visible:outline-offset-1"
    >
      <input
        type="radio"
        :name
        :checked="type === chosen"
        class="absolute inset-0 cursor-pointer appearance-none outline-none"
        @change="chosen = type"
      />
      {{ t(`types.${type ?? 'all'}`) }}
      <span v-if="type && countOf(type)" class="text-xs tabular-nums">{{ countOf(type) }}</span>
    </label>
  </div>
</template>
