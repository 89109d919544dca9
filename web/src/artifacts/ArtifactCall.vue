<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { computed } from 'vue'
import type { ToolCall } from '@/api/types'
import CallLine from '@/tools/call/CallLine.vue'
import { kindIcons } from './kinds'
import { useArtifacts } from './store'
import { t } from './text'

const { call } = defineProps<{ call: ToolCall }>()

const artifacts = useArtifacts()

const made = computed(() => {
  for (const artifact of artifacts.items) {
    const number = artifact.history.find((version) => version.call_id === call.id)?.number
    if (number) return { artifact, number }
  }
  return undefined
})
const isShown = computed(() => {
  const { current, shown } = artifacts
  return current?.id === made.value?.artifact.id && (shown?.version ?? current?.version) === made.value?.number
})
</script>

<template>
  <button
    v-if="made"
    type="button"
    data-part="artifact"
    :aria-current="isShown"
    class="my-1.5 flex w-full max-w-sm items-center gap-3 rounded-xl border p-2.5 text-left transition-colors hover:bg-ghost aria-[current=true]:border-info"
    @click="artifacts.open(made.artifact.id, made.number < made.artifact.version ? made.number : undefined)"
  >
    <span class="flex size-10 shrink-0 items-center justify-center rounded-md bg-info text-info">
      <component :is="kindIcons[made.artifact.kind]" class="size-5" aria-hidden="true" />
    </span>
    <span class="min-w-0 flex-1">
      <bdi class="block truncate text-sm font-medium">{{ made.artifact.title }}</bdi>
      <span class="block text-xs text-tertiary">
        {{ t(`kind.${made.artifact.kind}`) }} · {{ t('version', { number: made.number }) }}
      </span>
    </span>
    <ChevronRight class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
  </button>
  <CallLine v-else :call />
</template>
