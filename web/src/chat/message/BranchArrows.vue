<script setup lang="ts">
import { ChevronLeft, ChevronRight } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import UiIconButton from '@/ui/UiIconButton.vue'
import { useMessageActions } from '../actions'
import { useOnlooker } from '../onlooker'
import { t } from '../text'

const { message } = defineProps<{ message: Message }>()

const onlooker = useOnlooker()
const actions = useMessageActions()
const total = computed(() => message.sibling_ids.length)
const position = computed(() => message.sibling_ids.indexOf(message.id) + 1)

// At either end an arrow is only marked as disabled: a disabled button would drop the focus.
function arrow(step: number) {
  const sibling = message.sibling_ids[position.value - 1 + step]
  return {
    size: 'sm' as const,
    class: 'w-7! aria-disabled:cursor-default aria-disabled:bg-transparent! aria-disabled:text-disabled!',
    'aria-disabled': !sibling,
    onClick: () => sibling && actions.switchTo(sibling),
  }
}
</script>

<template>
  <div
    v-if="total > 1"
    role="group"
    :aria-label="t('message.version', { position, total })"
    class="flex items-center text-xs text-tertiary tabular-nums"
  >
    <UiIconButton v-if="!onlooker" :icon="ChevronLeft" :label="t('message.previous')" v-bind="arrow(-1)" />
    <span aria-live="polite" :class="onlooker && 'px-2'">{{ position }} / {{ total }}</span>
    <UiIconButton v-if="!onlooker" :icon="ChevronRight" :label="t('message.next')" v-bind="arrow(1)" />
  </div>
</template>
