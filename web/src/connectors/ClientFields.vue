<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { useAction } from '@/ui/action'
import UiCommand from '@/ui/UiCommand.vue'
import UiFold from '@/ui/UiFold.vue'
import UiInput from '@/ui/UiInput.vue'
import ConnectorFailure from './ConnectorFailure.vue'
import type { Draft } from './draft'
import { t } from './text'

defineProps<{ hasSecret: boolean }>()
const draft = defineModel<Draft>({ required: true })

const isOpen = ref(!!draft.value.clientId)
const redirectUri = ref('')
const load = useAction(async () => (redirectUri.value = (await unwrap(api.GET('/connector-setup'))).redirect_uri))
void load.run()
</script>

<template>
  <UiFold v-model:open="isOpen">
    <template #line>{{ t('form.client') }}</template>
    <div class="flex flex-col gap-4 pt-2">
      <ConnectorFailure v-if="load.error" :error="load.error" />
      <div v-else>
        <p class="mb-1.5 text-secondary">{{ t('form.redirect') }}</p>
        <UiCommand :text="redirectUri" />
      </div>
      <UiInput v-model.trim="draft.clientId" :label="t('form.clientId')" autocomplete="off" spellcheck="false" />
      <UiInput
        v-model.trim="draft.clientSecret"
        type="password"
        :label="t('form.clientSecret')"
        :hint="t(hasSecret ? 'form.secretSaved' : 'form.secretHint')"
        autocomplete="off"
      />
    </div>
  </UiFold>
</template>
