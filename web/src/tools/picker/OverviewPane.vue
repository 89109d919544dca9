<script setup lang="ts">
import { computed } from 'vue'
import type { BuiltinTool, Service, ToolChoice } from '@/api/types'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { useBuiltins, useServices } from '../catalog'
import { t } from '../text'
import { withBuiltins, withService } from './choice'
import GroupRow from './GroupRow.vue'

const { agent } = defineProps<{ agent?: 'pipeline' }>()
defineEmits<{ open: [pane: Service | BuiltinTool[]] }>()
const choice = defineModel<ToolChoice>({ required: true })

const services = useServices()
const builtins = useBuiltins(agent)
const builtinNames = computed(() => builtins.items.map(({ name }) => name))
const builtinsOff = computed(
  () => builtinNames.value.filter((name) => choice.value.builtins_off?.includes(name)).length,
)

function narrowing(id: string): string | undefined {
  const { mode, tools } = choice.value.services?.[id] ?? {}
  return mode && mode !== 'off' ? t(`picker.${mode}`, { count: tools?.length ?? 0 }) : undefined
}

const retry = () => Promise.all([services.retry(), builtins.retry()])
</script>

<template>
  <UiError v-if="services.error || builtins.error" :error="services.error ?? builtins.error" @retry="retry" />
  <UiSkeleton v-else-if="!services.loaded || !builtins.loaded" class="px-2.5" />
  <template v-else>
    <p v-if="services.items.length === 1" class="px-2.5 py-2 text-secondary">{{ t('noServices') }}</p>
    <ul>
      <GroupRow
        v-for="service in services.items"
        :key="service.id"
        :name="service.name"
        :description="service.description"
        :narrowing="service.unavailable ? t('unavailable') : narrowing(service.id)"
        :is-on="choice.services?.[service.id]?.mode !== 'off'"
        @switch="choice = withService(choice, service.id, $event ? undefined : { mode: 'off' })"
        @open="$emit('open', service)"
      />
      <GroupRow
        :name="t('picker.builtins')"
        :description="t('picker.builtinsHint')"
        :narrowing="builtinsOff ? t('picker.except', { count: builtinsOff }) : undefined"
        :is-on="builtinsOff < builtinNames.length"
        @switch="choice = withBuiltins(choice, builtinNames, $event)"
        @open="$emit('open', builtins.items)"
      />
    </ul>
  </template>
</template>
