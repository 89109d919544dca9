<script setup lang="ts">
import { defineAsyncComponent, watchEffect } from 'vue'
import { useBrowserLocale } from './account/locale'
import { useSession } from './account/session'
import { useSessionEvents } from './account/sessionEvents'
import { language } from './i18n'
import { useInstance } from './shell/instance'
import { pageTitle } from './shell/title'
import { openQuestion } from './ui/confirm'
import ToastStack from './ui/ToastStack.vue'
import UiError from './ui/UiError.vue'

const ConfirmDialog = defineAsyncComponent(() => import('./ui/ConfirmDialog.vue'))

const session = useSession()
const instance = useInstance()
useSessionEvents()
useBrowserLocale()

watchEffect(() => {
  document.documentElement.lang = language.value
  document.title = [pageTitle.value, instance.name].filter(Boolean).join(' · ')
  document.querySelector('link[rel=icon]')?.setAttribute('href', instance.logo)
})

const reload = () => location.reload()
</script>

<template>
  <main v-if="session.startError" class="grid h-dvh place-items-center">
    <UiError heading="h1" :error="session.startError" @retry="reload" />
  </main>
  <RouterView v-else />
  <ConfirmDialog v-if="openQuestion" :question="openQuestion" @answer="openQuestion.answer" />
  <ToastStack />
</template>
