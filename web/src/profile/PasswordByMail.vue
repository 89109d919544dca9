<script setup lang="ts">
import { Mail } from '@lucide/vue'
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import NoMailNotice from '@/joining/NoMailNotice.vue'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'

const { email } = defineProps<{ email: string }>()
const asked = ref(false)

const ask = useAction(async () => {
  await unwrap(api.POST('/password-reset/link', { body: { email } }))
  asked.value = true
})
</script>

<template>
  <PageSection :title="t('password.title')" :description="t('password.none')">
    <div class="flex flex-col gap-4">
      <UiAlert v-if="ask.error">{{ errorText(ask.error) }}</UiAlert>
      <UiAlert v-else-if="asked" tone="success">{{ t('password.asked', { email }) }}</UiAlert>
      <NoMailNotice />
      <UiButton :icon="Mail" :busy="ask.busy" class="self-start" @click="ask.run">{{ t('password.ask') }}</UiButton>
    </div>
  </PageSection>
</template>
