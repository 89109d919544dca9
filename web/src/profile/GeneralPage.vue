<script setup lang="ts">
import { Monitor, Moon, Sun } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useSession } from '@/account/session'
import { t as account } from '@/account/text'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import { t as ui } from '@/ui/text'
import { toast } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import UiSegments from '@/ui/UiSegments.vue'
import UiSelect from '@/ui/UiSelect.vue'
import { t } from './text'

const session = useSession()
const name = ref(session.user?.name ?? '')

const languages = computed(() => [
  { value: 'auto' as const, label: t('general.languageAuto') },
  { value: 'en' as const, label: 'English' },
  { value: 'de' as const, label: 'Deutsch' },
])
const themes = computed(() => [
  { value: 'system' as const, label: t('general.themes.system'), icon: Monitor },
  { value: 'light' as const, label: t('general.themes.light'), icon: Sun },
  { value: 'dark' as const, label: t('general.themes.dark'), icon: Moon },
])

async function saveName() {
  if (await session.update({ name: name.value })) toast(t('general.nameSaved'))
}
</script>

<template>
  <PageFrame v-if="session.user" :title="t('general.title')">
    <PageSection :title="t('general.account')">
      <form class="grid gap-4 sm:grid-cols-2" @submit.prevent="saveName">
        <UiInput v-model.trim="name" :label="account('name')" autocomplete="name" maxlength="100" required />
        <UiInput :model-value="session.user.email" :label="account('email')" readonly />
        <UiButton type="submit" class="justify-self-start">{{ ui('save') }}</UiButton>
      </form>
    </PageSection>
    <PageSection :title="t('general.appearance')" :description="t('general.appearanceHint')">
      <div class="grid gap-4 lg:grid-cols-2">
        <UiSelect
          :model-value="session.user.language"
          :label="t('general.language')"
          :options="languages"
          @update:model-value="session.update({ language: $event })"
        />
        <UiSegments
          :model-value="session.user.theme"
          :label="t('general.theme')"
          :options="themes"
          @update:model-value="session.update({ theme: $event })"
        />
      </div>
    </PageSection>
  </PageFrame>
</template>
