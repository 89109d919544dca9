<script setup lang="ts">
import { computed } from 'vue'
import PageFrame from '@/shell/PageFrame.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import EditForm from './EditForm.vue'
import ModelSelect from './ModelSelect.vue'
import { usePreferences } from './store'
import { t } from './text'
import ToolsField from './ToolsField.vue'

const preferences = usePreferences()
const saved = computed(() => preferences.current && { ...preferences.current, tools: preferences.current.tools ?? {} })
</script>

<template>
  <PageFrame :title="t('preferences.title')" :description="t('preferences.description')">
    <EditForm v-if="saved" v-slot="{ draft }" :saved :save="preferences.save">
      <UiTextarea
        v-model="draft.prompt"
        :label="t('preferences.prompt')"
        :hint="t('preferences.promptHint')"
        :placeholder="t('preferences.example')"
        :limit="5000"
        rows="7"
      />
      <ModelSelect v-model="draft.model" :unset="t('preferences.anyModel')" :hint="t('preferences.modelHint')" />
      <fieldset class="min-w-0">
        <legend class="mb-1.5 text-sm font-medium">{{ t('preferences.tools') }}</legend>
        <ToolsField v-model="draft.tools" />
      </fieldset>
    </EditForm>
    <UiError v-else-if="preferences.error" :error="preferences.error" @retry="preferences.reload" />
    <UiSkeleton v-else :rows="5" />
  </PageFrame>
</template>
