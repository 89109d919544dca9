<script setup lang="ts">
import { computed } from 'vue'
import UiButton from '@/ui/UiButton.vue'
import UiPickerPopup from '@/ui/UiPickerPopup.vue'
import UiSegments from '@/ui/UiSegments.vue'
import BaseChecklist from '../BaseChecklist.vue'
import { useBases } from '../store'
import { t } from '../text'
import type { Scope } from './useChoice'

const { ids, scope } = defineProps<{ trigger: HTMLElement; ids: string[]; scope: Scope; overridesProject: boolean }>()
const emit = defineEmits<{ choose: [ids: string[] | undefined, scope: Scope]; close: [] }>()

const bases = useBases()
const scopes = computed(() => (['chat', 'message'] as const).map((value) => ({ value, label: t(`picker.${value}`) })))
const chosenScope = computed({
  get: () => scope,
  set: (now) =>
    emit(
      'choose',
      ids.filter((id) => bases.byId.has(id)),
      now,
    ),
})
</script>

<template>
  <UiPickerPopup :trigger side="top" :label="t('picker.name')" @close="emit('close')">
    <div v-if="bases.list.items.length" class="border-b p-3">
      <UiSegments v-model="chosenScope" :label="t('picker.scope')" :options="scopes" />
    </div>
    <div class="min-h-0 overflow-y-auto p-1.5">
      <BaseChecklist :model-value="ids" @update:model-value="emit('choose', $event, scope)" />
    </div>
    <div class="flex flex-wrap justify-between border-t p-1.5">
      <UiButton to="/knowledge" variant="ghost" size="sm">{{ t('picker.manage') }}</UiButton>
      <UiButton v-if="overridesProject" variant="ghost" size="sm" @click="emit('choose', undefined, 'chat')">
        {{ t('picker.useProject') }}
      </UiButton>
    </div>
  </UiPickerPopup>
</template>
