<script setup lang="ts">
import { Plug } from '@lucide/vue'
import { computed } from 'vue'
import { api, unwrap } from '@/api/client'
import type { ConnectRequest, Question } from '@/api/types'
import { useConnecting } from '@/connectors/connecting'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import RequestCard from './RequestCard.vue'
import { useSettling } from './settle'
import { t } from './text'
import { named } from './title'

const { question, need } = defineProps<{ question: Question; need: ConnectRequest }>()

const settling = useSettling(question.id)
const connecting = useConnecting()
const title = computed(() => t(need.scopes ? 'connect.titleMore' : 'connect.title', { service: named(need.service) }))

function decline() {
  const params = { path: { id: question.id } }
  return settling.run('decline', () => unwrap(api.POST('/questions/{id}', { params, body: { action: 'decline' } })))
}
</script>

<template>
  <RequestCard
    :icon="Plug"
    :title
    :expires-at="question.expires_at"
    :error="settling.error ?? connecting.error"
    @submit="connecting.run(need.connector_id)"
  >
    <p class="text-base wrap-anywhere">{{ t('connect.how', { host: need.host }) }}</p>
    <p v-if="need.scopes" class="wrap-anywhere text-secondary">
      {{ t('connect.scopes', { scopes: need.scopes.join(', ') }) }}
    </p>
    <UiAlert v-if="need.shared" tone="warning">{{ t('connect.shared') }}</UiAlert>
    <template #actions>
      <UiButton type="submit" variant="primary" size="sm" :busy="connecting.busy">{{ t('connect.action') }}</UiButton>
      <UiButton size="sm" :busy="settling.pending === 'decline'" @click="decline">{{ t('connect.decline') }}</UiButton>
    </template>
  </RequestCard>
</template>
