<script setup lang="ts">
import { computed, ref } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Ping } from '@/api/types'
import { newId } from '@/chat/requests'
import { useInstance } from '@/shell/instance'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import PingStatus from './PingStatus.vue'
import { pingErrorText } from './problems'
import { t } from './text'

/** With a ping, the dialog changes it. Without, it makes one. */
const { conversationId, ping } = defineProps<{ conversationId: string; ping?: Ping }>()
const emit = defineEmits<{ change: []; close: [] }>()

const instance = useInstance()
const id = newId()
const reason = ref('')
const shown = ref(ping?.shown ?? false)
const isPrivate = computed(() => !instance.info?.admins_read_conversations)

const action = useAction(async (request: Promise<Ping>) => {
  await request
  emit('change')
  emit('close')
})

function submit() {
  const body = { id, reason: reason.value, shown: shown.value }
  return action.run(
    ping
      ? unwrap(api.PATCH('/pings/{id}', { params: { path: { id: ping.id } }, body: { shown: shown.value } }))
      : unwrap(api.POST('/conversations/{id}/pings', { params: { path: { id: conversationId } }, body })),
  )
}

const withdraw = ({ id }: Ping) => action.run(unwrap(api.POST('/pings/{id}/withdraw', { params: { path: { id } } })))
</script>

<template>
  <UiDialog
    :title="t(ping ? 'yours' : 'call')"
    :description="t(isPrivate ? 'seesReason' : 'seesChat')"
    @submit="submit"
    @close="emit('close')"
  >
    <div v-if="ping">
      <PingStatus :ping />
      <p dir="auto" class="mt-2 text-sm wrap-anywhere whitespace-pre-wrap" v-text="ping.reason" />
    </div>
    <UiTextarea v-else v-model="reason" :label="t('reason')" :limit="2000" rows="4" required />
    <UiSwitch v-if="isPrivate" v-model="shown" :label="t('show')" :hint="t('showHint')" />
    <UiAlert v-if="action.error">{{ pingErrorText(action.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ t('cancel') }}</UiButton>
      <UiButton v-if="ping" :busy="action.busy" @click="withdraw(ping)">{{ t('withdraw') }}</UiButton>
      <UiButton v-if="!ping || isPrivate" type="submit" variant="primary" :busy="action.busy">
        {{ t(ping ? 'save' : 'send') }}
      </UiButton>
    </template>
  </UiDialog>
</template>
