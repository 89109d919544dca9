<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import type { ClientSettings } from '@/api/types'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import UiCommand from '@/ui/UiCommand.vue'
import UiError from '@/ui/UiError.vue'
import UiFold from '@/ui/UiFold.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import ClientList from './ClientList.vue'
import ConnectSteps from './ConnectSteps.vue'
import { t } from './text'
import TokenEndpoints from './TokenEndpoints.vue'

const settings = ref<ClientSettings>()
const purchases = ref(false)
const load = useAction(async () => {
  settings.value = await unwrap(api.GET('/mcp-settings'))
  purchases.value = settings.value.purchases
})
void load.run()

// One request at a time, so that the server ends up with what the switch shows.
let saving = Promise.resolve()
function setPurchases(stored: ClientSettings, on: boolean) {
  purchases.value = on
  saving = saving.then(async () => {
    const wanted = purchases.value
    try {
      await unwrap(api.PUT('/mcp-settings', { body: { purchases: wanted } }))
      stored.purchases = wanted
    } catch (error) {
      purchases.value = stored.purchases
      toastError(error)
    }
  })
}
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')">
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="!settings" :rows="6" />
    <template v-else>
      <template v-if="settings.public_url">
        <PageSection :title="t('connect.title')" :description="t('connect.description')">
          <UiCommand :text="settings.public_url" />
          <ConnectSteps :url="settings.public_url" class="my-5" />
          <UiFold>
            <template #line>{{ t('token.title') }}</template>
            <p class="mb-3 text-secondary">{{ t('token.description') }}</p>
            <TokenEndpoints :settings />
            <RouterLink to="/profile/security" class="link mt-3 inline-block">{{ t('token.manage') }}</RouterLink>
          </UiFold>
        </PageSection>
        <PageSection :title="t('list.title')"><ClientList /></PageSection>
      </template>
      <PageSection v-else :title="t('connect.title')" :description="t('connect.noAuth')">
        <TokenEndpoints :settings />
      </PageSection>
      <PageSection :title="t('purchases.title')">
        <UiSwitch
          :model-value="purchases"
          :label="t('purchases.label')"
          :hint="t('purchases.hint')"
          @update:model-value="setPurchases(settings, $event)"
        />
      </PageSection>
    </template>
  </PageFrame>
</template>
