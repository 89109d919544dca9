<script setup lang="ts">
import UiTextarea from '@/ui/UiTextarea.vue'
import EditForm from '../EditForm.vue'
import { t } from '../text'
import { kinds, type TabProps } from './kinds'

defineProps<TabProps>()
</script>

<template>
  <EditForm
    v-slot="{ draft }"
    :saved="{ prompt: setup.prompt }"
    :save="(change) => kinds[kind].update(setup.id, change)"
  >
    <UiTextarea
      v-model="draft.prompt"
      :label="t('tabs.prompt')"
      hide-label
      :hint="t(`${kind}.promptHint`)"
      :placeholder="t(`${kind}.example`)"
      :limit="10000"
      rows="14"
    />
  </EditForm>
</template>
