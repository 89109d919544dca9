<script setup lang="ts">
import { Compass } from '@lucide/vue'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import { t } from './text'
import { useTitle } from './title'

useTitle(() => t('notFound.title'))
</script>

<template>
  <main class="grid min-h-dvh place-items-center">
    <UiEmpty heading="h1" :icon="Compass" :title="t('notFound.title')" :description="t('notFound.description')">
      <UiButton to="/" variant="primary">{{ t('notFound.action') }}</UiButton>
    </UiEmpty>
  </main>
</template>
