<script setup lang="ts">
import { Search } from '@lucide/vue'
import type { Service } from '@/api/types'
import { t as ui } from '@/ui/text'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { useSearch, useServiceTools } from '../catalog'
import { visible } from '../exact'
import RiskBadge from '../RiskBadge.vue'
import { t } from '../text'
import { isToolOn, withTool, type ServiceChoice } from './choice'
import PaneHeader from './PaneHeader.vue'
import ToolOption from './ToolOption.vue'

const { service, choice } = defineProps<{ service: Service; choice?: ServiceChoice }>()
const emit = defineEmits<{ change: [choice: ServiceChoice | undefined]; back: [] }>()

const tools = useServiceTools(service.id)
const { query, shown, hasMore, showMore } = useSearch(() => tools.items)

function switchTool(name: string, on: boolean) {
  const all = tools.items.map((tool) => tool.name)
  emit('change', withTool(choice, name, on, all))
}
</script>

<template>
  <PaneHeader
    :title="service.name"
    @back="emit('back')"
    @switch-all="emit('change', $event ? undefined : { mode: 'off' })"
  />
  <UiError v-if="tools.error" class="overflow-y-auto" :error="tools.error" @retry="tools.retry" />
  <UiSkeleton v-else-if="!tools.loaded" :rows="4" class="p-4" />
  <p v-else-if="!tools.items.length" class="px-4 py-6 text-center text-secondary">{{ t('noTools') }}</p>
  <template v-else>
    <label class="flex shrink-0 items-center gap-3 border-b px-4">
      <Search class="size-4 text-tertiary" aria-hidden="true" />
      <input
        v-model="query"
        type="search"
        autocomplete="off"
        :aria-label="t('search')"
        :placeholder="t('search')"
        class="h-10 min-w-0 flex-1 text-base outline-none sm:text-sm"
      />
    </label>
    <div class="overflow-y-auto p-1.5">
      <ul v-if="shown.length">
        <ToolOption
          v-for="tool in shown"
          :key="tool.name"
          :name="visible(tool.name)"
          :description="tool.description"
          :model-value="isToolOn(choice, tool.name)"
          @update:model-value="switchTool(tool.name, $event)"
        >
          <UiBadge v-if="tool.policy === 'never'">{{ t('policy.never') }}</UiBadge>
          <RiskBadge v-else-if="tool.risk !== 'read_only'" :risk="tool.risk" />
        </ToolOption>
      </ul>
      <p v-else role="status" class="px-4 py-6 text-center text-secondary">{{ t('noMatch') }}</p>
      <UiButton v-if="hasMore" variant="ghost" size="sm" class="w-full" @click="showMore">{{
        ui('showMore')
      }}</UiButton>
    </div>
    <p class="shrink-0 border-t px-4 py-2 text-xs text-tertiary">
      {{ t(choice && choice.mode !== 'except' ? 'picker.directHint' : 'picker.lookupHint') }}
    </p>
  </template>
</template>
