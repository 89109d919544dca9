<script setup lang="ts">
import { Plus, X } from '@lucide/vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiInput from '@/ui/UiInput.vue'
import type { Header } from './draft'
import { t } from './text'

const headers = defineModel<Header[]>({ required: true })

const isRepeated = (at: number) =>
  headers.value.slice(0, at).some(({ name }) => name && name.toLowerCase() === headers.value[at]?.name.toLowerCase())
</script>

<template>
  <fieldset class="flex min-w-0 flex-col gap-2">
    <legend class="mb-1.5 text-sm font-medium">{{ t('form.headers') }}</legend>
    <div v-for="(header, at) in headers" :key="at" class="grid grid-cols-[1fr_1fr_auto] items-start gap-2">
      <UiInput
        v-model.trim="header.name"
        :label="t('form.headerName')"
        :placeholder="t('form.headerName')"
        :error="isRepeated(at) ? t('form.headerRepeated') : undefined"
        :pattern="isRepeated(at) ? '' : undefined"
        hide-label
        spellcheck="false"
        autocomplete="off"
      />
      <UiInput
        v-model="header.value"
        :label="t('form.headerValue')"
        :placeholder="t('form.headerValue')"
        hide-label
        spellcheck="false"
        autocomplete="off"
      />
      <UiIconButton
        :icon="X"
        :label="t('form.removeHeader')"
        class="mt-0.5"
        @click="headers = headers.toSpliced(at, 1)"
      />
    </div>
    <UiButton size="sm" :icon="Plus" class="self-start" @click="headers = [...headers, { name: '', value: '' }]">
      {{ t('form.addHeader') }}
    </UiButton>
  </fieldset>
</template>
