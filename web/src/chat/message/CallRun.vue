<script setup lang="ts">
import { Layers } from '@lucide/vue'
import { computed, ref, shallowReactive } from 'vue'
import UiFold from '@/ui/UiFold.vue'
import { t } from '../text'
import { partComponents } from './parts'
import { foldable, type Placed } from './runs'

/** `growing` is the index of the part that is being written. */
const { run } = defineProps<{ run: Placed[]; growing?: number }>()

const isOpen = ref(false)
// What the reader has opened or decided must not fold away under their eyes.
const touched = shallowReactive(new Set<number>())
const folded = computed(() => new Set(foldable(run, touched)))
const count = computed(() => [...folded.value].filter(({ part }) => part.call).length)
const shown = computed(() => (isOpen.value ? run : run.filter((placed) => !folded.value.has(placed))))
</script>

<template>
  <div class="flex flex-col">
    <UiFold v-if="count" v-model:open="isOpen">
      <template #line>
        <Layers class="size-3.5 shrink-0" aria-hidden="true" />{{ t('message.earlierCalls', { count }) }}
      </template>
    </UiFold>
    <div v-for="{ index, part } in shown" :key="index" @click="isOpen || touched.add(index)">
      <component :is="partComponents[part.type]" :part :is-growing="index === growing" />
    </div>
  </div>
</template>
