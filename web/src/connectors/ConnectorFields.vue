<script setup lang="ts">
import { computed } from 'vue'
import type { Connector } from '@/api/types'
import UiInput from '@/ui/UiInput.vue'
import UiSegments from '@/ui/UiSegments.vue'
import UiSelect from '@/ui/UiSelect.vue'
import ClientFields from './ClientFields.vue'
import { nameFrom, type Draft } from './draft'
import { t } from './text'

const { saved } = defineProps<{ saved?: Connector; isForOthers: boolean }>()
const draft = defineModel<Draft>({ required: true })

const exact = { autocomplete: 'off', autocapitalize: 'none', spellcheck: false }
const auths = computed(() =>
  (['none', 'bearer', 'oauth'] as const).map((value) => ({ value, label: t(`auth.${value}`) })),
)
const modes = computed(() => (['per_member', 'shared'] as const).map((value) => ({ value, label: t(`mode.${value}`) })))
const hasSecret = computed(() => !!saved?.has_secret && saved.auth === draft.value.auth)
</script>

<template>
  <UiInput
    v-model.trim="draft.url"
    v-bind="exact"
    :label="t('form.url')"
    :hint="t('form.urlHint')"
    placeholder="https://example.com/mcp"
    inputmode="url"
    autofocus
    required
  />
  <div class="grid gap-4 sm:auto-cols-fr sm:grid-flow-col">
    <UiInput
      v-model.trim="draft.name"
      v-bind="exact"
      :label="t('form.name')"
      :placeholder="nameFrom(draft.url)"
      :required="!nameFrom(draft.url)"
      maxlength="60"
    />
    <slot />
  </div>
  <UiInput
    v-model="draft.description"
    :label="t('form.description')"
    :hint="t('form.descriptionHint')"
    maxlength="500"
    autocomplete="off"
  />
  <UiSegments v-model="draft.auth" :label="t('form.auth')" :options="auths" />
  <UiInput
    v-if="draft.auth === 'bearer'"
    v-model.trim="draft.token"
    v-bind="exact"
    type="password"
    :label="t('form.token')"
    :hint="t(hasSecret ? 'form.secretSaved' : 'form.secretHint')"
    :required="!hasSecret"
  />
  <template v-else-if="draft.auth === 'oauth'">
    <UiSelect v-if="isForOthers || saved?.can.publish" v-model="draft.mode" :label="t('form.mode')" :options="modes" />
    <ClientFields v-model="draft" :has-secret />
  </template>
</template>
