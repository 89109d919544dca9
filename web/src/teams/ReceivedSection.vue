<script setup lang="ts">
import { Mail } from '@lucide/vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { TeamInvitation } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import { t as joining } from '@/joining/text'
import PageSection from '@/shell/PageSection.vue'
import { useRemoval } from '@/ui/removal'
import UiButton from '@/ui/UiButton.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import UiPersonRow from '@/ui/UiPersonRow.vue'
import { t } from './text'

const emit = defineEmits<{ joined: [] }>()

const list = usePages((cursor) => unwrap(api.GET('/team-invitations', { params: { query: { cursor } } })))
const { items, remove } = useRemoval(list)

async function answer(invitation: TeamInvitation, decision: 'accept' | 'decline') {
  const params = { path: { id: invitation.id } }
  await remove([invitation], unwrap(api.POST('/team-invitations/{id}', { params, body: { decision } })))
  if (decision === 'accept') emit('joined')
}
</script>

<template>
  <PageSection v-if="items.length || list.error" :title="t('received.title')">
    <UiPagedList :list>
      <UiPersonRow
        v-for="invitation in items"
        :key="invitation.id"
        :name="invitation.team_name"
        :detail="joining('invite.by', { name: invitation.invited_by, when: formatAgo(invitation.created_at) })"
        :icon="Mail"
      >
        <UiButton size="sm" variant="ghost" @click="answer(invitation, 'decline')">{{
          t('received.decline')
        }}</UiButton>
        <UiButton size="sm" variant="primary" @click="answer(invitation, 'accept')">{{
          t('received.accept')
        }}</UiButton>
      </UiPersonRow>
    </UiPagedList>
  </PageSection>
</template>
