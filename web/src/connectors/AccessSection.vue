<script setup lang="ts">
import { computed } from 'vue'
import { api, unwrap } from '@/api/client'
import { ApiError, errorText } from '@/api/problem'
import type { Connector } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { useConnecting } from './connecting'
import ConnectorFailure from './ConnectorFailure.vue'
import { asError } from './health'
import { useSwitch } from './switches'
import { t } from './text'

const { connector } = defineProps<{ connector: Connector }>()
const emit = defineEmits<{ changed: [] }>()
const changed = () => emit('changed')

const { isOn: isEnabled, set: setEnabled } = useSwitch(() => connector, 'enabled', changed)
const { isOn: isPublished, set: setPublished } = useSwitch(() => connector, 'published', changed)
const sharesCredentials = computed(() => connector.auth === 'bearer' || connector.mode === 'shared')

const connecting = useConnecting()
// "Add and connect" ends here. The wish is dropped at once, so that Back does not leave for the sign-in again.
if (history.state?.connect) {
  history.replaceState({ ...history.state, connect: false }, '')
  void connecting.run(connector.id)
}

const disconnect = useAction(async () => {
  const question = {
    title: t('access.disconnectTitle'),
    description: t('access.disconnectShared', { name: connector.service_name }),
    action: t('access.disconnect'),
  }
  if (connector.mode === 'shared' && !(await confirm(question))) return
  await unwrap(api.DELETE('/connectors/{id}/connection', { params: { path: { id: connector.id } } }))
  changed()
})

const facts = computed(() => {
  const { name, service_name, url, host, auth, mode, team, published, scopes } = connector
  return [
    [t('access.serviceName'), service_name !== name && service_name],
    [t('form.url'), url ?? host],
    [t('access.team'), team && !team.personal && team.name],
    [t('form.auth'), t(`auth.${auth}`)],
    [t('form.mode'), mode && (published || !team?.personal) && t(`mode.${mode}`)],
    [t('access.scopes'), scopes?.join(', ')],
  ].filter(([, value]) => value)
})

const notice = computed(() => {
  const { state, reason, can } = connector
  if (state === 'ready') return undefined
  if (state === 'unavailable') return errorText(asError(reason))
  return can.connect ? t(`access.${state}`) : errorText(new ApiError(0, 'shared_connection_needed'))
})
</script>

<template>
  <PageSection :title="t('access.title')">
    <template v-if="connector.can.connect" #actions>
      <UiButton v-if="connector.state !== 'not_connected'" size="sm" :busy="disconnect.busy" @click="disconnect.run">
        {{ t('access.disconnect') }}
      </UiButton>
      <UiButton
        size="sm"
        :variant="connector.state === 'ready' ? 'secondary' : 'primary'"
        :busy="connecting.busy"
        @click="connecting.run(connector.id)"
      >
        {{ t(connector.state === 'not_connected' ? 'access.connect' : 'access.reconnect') }}
      </UiButton>
    </template>
    <div class="flex flex-col gap-5">
      <ConnectorFailure v-if="disconnect.error || connecting.error" :error="disconnect.error ?? connecting.error" />
      <UiAlert v-else-if="notice" tone="warning">{{ notice }}</UiAlert>
      <dl class="grid grid-cols-[minmax(0,1fr)_2fr] gap-x-4 gap-y-2.5 text-sm wrap-anywhere sm:grid-cols-[10rem_1fr]">
        <template v-for="([name, value], at) in facts" :key="at">
          <dt class="text-secondary">{{ name }}</dt>
          <dd>{{ value }}</dd>
        </template>
      </dl>
      <UiSwitch
        :model-value="isEnabled"
        :label="t('access.enabled')"
        :hint="t('access.enabledHint')"
        @update:model-value="setEnabled"
      />
      <UiSwitch
        v-if="connector.can.publish"
        :model-value="isPublished"
        :label="t('access.publish')"
        :hint="t(sharesCredentials ? 'access.publishCredentials' : 'access.publishHint')"
        @update:model-value="setPublished"
      />
    </div>
  </PageSection>
</template>
