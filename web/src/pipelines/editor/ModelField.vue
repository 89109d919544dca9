<script setup lang="ts">
import { ChevronDown, X } from '@lucide/vue'
import { computed } from 'vue'
import { useModels } from '@/chat/models'
import ModelPicker from '@/chat/picker/ModelPicker.vue'
import { toastError } from '@/ui/toast'
import UiField from '@/ui/UiField.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { t } from '../text'

/** Empty is the default model. */
const model = defineModel<string>({ required: true })

const models = useModels()
models.reload().catch(toastError)

const effective = computed(() => model.value || models.firstAvailable() || '')
const fault = computed(() => {
  const found = models.byRef.get(effective.value)
  if (!models.loaded || found?.tools) return undefined
  return t(found ? 'editor.modelHasNoTools' : 'editor.modelGone')
})
</script>

<template>
  <UiField v-slot="control" :label="t('editor.model')" :hint="t('editor.modelHint')" :error="fault">
    <div class="relative">
      <ModelPicker v-slot="trigger" :current="effective" @choose="model = $event">
        <button
          v-bind="{ ...control, ...trigger, 'aria-invalid': undefined }"
          type="button"
          class="control flex items-center justify-between gap-10"
        >
          <span class="truncate">{{ model ? models.nameOf(model) : t('editor.defaultModel') }}</span>
          <ChevronDown class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
        </button>
      </ModelPicker>
      <UiIconButton
        v-if="model"
        :icon="X"
        size="sm"
        :label="t('editor.useDefault')"
        class="absolute top-1 right-8"
        @click="model = ''"
      />
    </div>
  </UiField>
</template>
