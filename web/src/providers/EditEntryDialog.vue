<script setup lang="ts">
import { computed, reactive, ref } from 'vue'
import type { ProviderModel, ProviderModelChange } from '@/api/types'
import { formatNumber } from '@/i18n/format'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSelect from '@/ui/UiSelect.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { parsePrice, parseTokens } from './amounts'
import { entriesOf } from './entries'
import ProviderFailure from './ProviderFailure.vue'
import { t } from './text'

const { providerId, entry } = defineProps<{ providerId: string; entry: ProviderModel }>()
const emit = defineEmits<{ saved: []; close: [] }>()

const priceFields = ['input_price', 'output_price', 'cached_input_price'] as const
const kinds = computed(() =>
  (['chat', 'embedding', 'image', 'audio', 'other'] as const).map((value) => ({ value, label: t(`kinds.${value}`) })),
)

const written = (value: number | null) =>
  value === null ? '' : formatNumber(value, { useGrouping: false, maximumFractionDigits: 10 })

const traits = reactive({ name: entry.name, kind: entry.kind, tools: entry.tools, vision: entry.vision })
const amounts = reactive({
  context_window: written(entry.context_window),
  input_price: written(entry.input_price),
  output_price: written(entry.output_price),
  cached_input_price: written(entry.cached_input_price),
})
type Amount = keyof typeof amounts

const parse = (field: Amount) => (field === 'context_window' ? parseTokens : parsePrice)(amounts[field])
const isChanged = (field: Amount) => amounts[field] !== written(entry[field])
const unreadable = ref<Amount[]>([])

const save = useAction(async (change: ProviderModelChange) => {
  await entriesOf(providerId).update(entry, change)
  emit('saved')
  emit('close')
})

// Only what was changed is sent: the rest goes on following the provider's list.
async function submit() {
  const changed = (['context_window', ...priceFields] as const).filter(isChanged)
  unreadable.value = changed.filter((field) => parse(field) === undefined)
  if (unreadable.value.length) return
  await save.run({
    ...Object.fromEntries(
      Object.entries(traits).filter(([field, value]) => entry[field as keyof typeof traits] !== value),
    ),
    ...Object.fromEntries(changed.map((field) => [field, parse(field)])),
  })
}
</script>

<template>
  <UiDialog
    wide
    :title="t('edit.title', { name: entry.name })"
    :description="entry.ref"
    @submit="submit"
    @close="emit('close')"
  >
    <div class="grid gap-4 sm:grid-cols-2">
      <UiInput v-model.trim="traits.name" :label="t('form.name')" maxlength="200" autocomplete="off" />
      <UiSelect v-model="traits.kind" :label="t('entry.kind')" :options="kinds" />
    </div>
    <UiSwitch v-model="traits.tools" :label="t('entry.tools')" :hint="t('entry.toolsHint')" />
    <UiSwitch v-model="traits.vision" :label="t('entry.vision')" :hint="t('entry.visionHint')" />
    <UiInput
      v-model.trim="amounts.context_window"
      :label="t('entry.context_window')"
      :hint="t('entry.contextHint')"
      :error="unreadable.includes('context_window') ? t('entry.contextInvalid') : undefined"
    />
    <fieldset class="grid min-w-0 gap-3 sm:grid-cols-3">
      <legend class="mb-2 text-sm text-secondary">{{ t('entry.prices') }}</legend>
      <UiInput
        v-for="field in priceFields"
        :key="field"
        v-model.trim="amounts[field]"
        :label="t(`entry.${field}`)"
        :placeholder="t('entry.unknown')"
        :error="unreadable.includes(field) ? t('entry.priceInvalid') : undefined"
        inputmode="decimal"
      />
    </fieldset>
    <ProviderFailure v-if="save.error" :error="save.error" />
    <template #actions>
      <UiButton v-if="entry.edited" variant="ghost" class="mr-auto" @click="save.run({ reset: true })">{{
        t('entry.reset')
      }}</UiButton>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy">{{ ui('save') }}</UiButton>
    </template>
  </UiDialog>
</template>
