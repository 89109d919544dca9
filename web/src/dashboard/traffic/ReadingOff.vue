<script setup lang="ts">
import { EyeOff } from '@lucide/vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import { t } from './text'
</script>

<template>
  <UiEmpty class="m-auto pb-24" :icon="EyeOff" :title="t('readingOff')" :description="t('readingOffHint')" />
</template>
