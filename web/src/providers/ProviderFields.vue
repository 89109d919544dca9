<script setup lang="ts">
import { ChevronRight } from '@lucide/vue'
import { computed } from 'vue'
import type { Preset } from '@/api/types'
import UiInput from '@/ui/UiInput.vue'
import UiSelect from '@/ui/UiSelect.vue'
import type { Draft } from './draft'
import HeaderFields from './HeaderFields.vue'
import { useProviders } from './store'
import { t } from './text'

const { preset, savedKey } = defineProps<{ preset?: Preset; /** The masked key, when editing. */ savedKey?: string }>()
const draft = defineModel<Draft>({ required: true })
const providers = useProviders()

const keepsKey = computed(() => !!savedKey && draft.value.apiKey === savedKey)
const addressIsKnown = computed(() => !!preset?.base_url && !preset.local)
const addressHint = computed(() => {
  if (!providers.mayShare) return t('form.baseUrlPublic')
  return t(preset?.local ? 'form.baseUrlLocal' : 'form.baseUrlHint')
})
const limitFields = computed(() => [
  { value: '' as const, label: t('form.limitAuto') },
  { value: 'max_tokens' as const, label: 'max_tokens' },
  { value: 'max_completion_tokens' as const, label: 'max_completion_tokens' },
])

// Typing replaces the mask as a whole: half a mask is no key.
const selectMask = (event: Event) => keepsKey.value && (event.target as HTMLInputElement).select()
</script>

<template>
  <UiInput
    v-model.trim="draft.baseUrl"
    :label="t('form.baseUrl')"
    :hint="addressIsKnown ? undefined : addressHint"
    :placeholder="preset?.id === 'azure' ? 'https://my-resource.openai.azure.com' : 'https://api.example.com/v1'"
    :autofocus="!addressIsKnown"
    inputmode="url"
    autocomplete="off"
    autocapitalize="none"
    spellcheck="false"
    required
  />
  <div class="relative">
    <UiInput
      v-model.trim="draft.apiKey"
      :label="t(preset?.needs_key ? 'form.apiKey' : 'form.apiKeyOptional')"
      :hint="t(keepsKey ? 'form.apiKeySaved' : 'form.apiKeyHint')"
      :type="savedKey ? 'text' : 'password'"
      :required="preset?.needs_key && savedKey === undefined && !draft.headers.length"
      :autofocus="addressIsKnown && savedKey === undefined"
      autocomplete="off"
      spellcheck="false"
      @focus="selectMask"
      @click="selectMask"
    />
    <a
      v-if="preset?.key_url"
      :href="preset.key_url"
      target="_blank"
      rel="noreferrer"
      class="link absolute top-0 right-0 text-sm"
    >
      {{ t('form.getKey') }}
    </a>
  </div>
  <slot />
  <details class="group" :open="savedKey !== undefined">
    <summary class="flex w-fit list-none items-center gap-1 rounded-xs text-sm font-medium text-secondary">
      {{ t('form.more') }}
      <ChevronRight class="size-4 transition-transform group-open:rotate-90" aria-hidden="true" />
    </summary>
    <div class="mt-4 flex flex-col gap-4">
      <UiInput
        v-model.trim="draft.name"
        :label="t('form.name')"
        :hint="t('form.nameHint')"
        maxlength="60"
        autocomplete="off"
      />
      <HeaderFields v-model="draft.headers" />
      <UiSelect v-model="draft.maxTokensField" :label="t('form.limitField')" :options="limitFields" />
    </div>
  </details>
</template>
