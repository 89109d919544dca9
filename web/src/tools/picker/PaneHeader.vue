<script setup lang="ts">
import { ChevronLeft } from '@lucide/vue'
import { onMounted, useTemplateRef } from 'vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import { t } from '../text'

defineProps<{ title: string }>()
defineEmits<{ back: []; switchAll: [on: boolean] }>()

const back = useTemplateRef<{ $el: HTMLElement }>('back')
onMounted(() => back.value?.$el.focus())
</script>

<template>
  <div class="flex shrink-0 items-center gap-1 border-b p-1.5">
    <UiIconButton ref="back" :icon="ChevronLeft" :label="t('picker.back')" size="sm" @click="$emit('back')" />
    <p class="flex-1 truncate font-medium">{{ title }}</p>
    <UiButton variant="ghost" size="sm" @click="$emit('switchAll', true)">{{ t('picker.all') }}</UiButton>
    <UiButton variant="ghost" size="sm" @click="$emit('switchAll', false)">{{ t('picker.none') }}</UiButton>
  </div>
</template>
