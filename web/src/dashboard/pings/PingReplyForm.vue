<script setup lang="ts">
import { Check, Hand } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { useSession } from '@/account/session'
import { api, unwrap } from '@/api/client'
import type { Ping } from '@/api/types'
import { newId } from '@/chat/requests'
import { pingErrorText } from '@/pings/problems'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiTextarea from '@/ui/UiTextarea.vue'
import { t } from './text'

const { ping } = defineProps<{ ping: Ping }>()
const emit = defineEmits<{ change: [] }>()

const session = useSession()
const params = { path: { id: ping.id } }
const text = ref('')
const claimStep = computed(() => {
  if (!ping.staff_id) return 'claim'
  return ping.staff_id === session.user?.id ? 'release' : 'takeOver'
})

// The same text keeps its id, so sending it again after a lost answer adds no second reply.
let replyId = newId()
watch(text, () => (replyId = newId()))

const action = useAction(async (step: () => Promise<unknown>) => {
  await step()
  emit('change')
})

function claim() {
  if (claimStep.value === 'release') return unwrap(api.DELETE('/admin/pings/{id}/claim', { params }))
  return unwrap(api.POST('/admin/pings/{id}/claim', { params, body: { take_over: claimStep.value === 'takeOver' } }))
}

async function reply() {
  const body = { id: replyId, text: text.value }
  await unwrap(api.POST('/admin/pings/{id}/replies', { params, body }))
  if (text.value === body.text) text.value = ''
}

async function resolve() {
  if (text.value.trim()) await reply()
  await unwrap(api.POST('/admin/pings/{id}/resolve', { params }))
}
</script>

<template>
  <!-- A draft stays to be copied when someone else closes the ping. -->
  <form v-if="!ping.closed_at || text" class="flex flex-col gap-3" @submit.prevent="action.run(reply)">
    <UiTextarea
      v-model="text"
      :label="t('reply')"
      :hint="t('replyHint', { name: session.user?.name ?? '' })"
      :limit="10000"
      rows="3"
      required
      @keydown.ctrl.enter.prevent="action.run(reply)"
      @keydown.meta.enter.prevent="action.run(reply)"
    />
    <UiAlert v-if="action.error">{{ pingErrorText(action.error) }}</UiAlert>
    <div v-if="!ping.closed_at" class="flex flex-wrap gap-2">
      <UiButton type="submit" variant="primary" :busy="action.busy">{{ t('send') }}</UiButton>
      <UiButton :icon="Hand" class="sm:ml-auto" @click="action.run(claim)">{{ t(claimStep) }}</UiButton>
      <UiButton :icon="Check" @click="action.run(resolve)">{{
        t(text.trim() ? 'sendAndResolve' : 'resolve')
      }}</UiButton>
    </div>
  </form>
</template>
