<script setup lang="ts">
import { Mail, UserPlus } from '@lucide/vue'
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Team, TeamInvitation } from '@/api/types'
import InvitationRow from '@/joining/InvitationRow.vue'
import InviteDialog from '@/joining/InviteDialog.vue'
import { t as joining } from '@/joining/text'
import PageSection from '@/shell/PageSection.vue'
import { useRemoval } from '@/ui/removal'
import { toast, toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import { t } from './text'

const { team } = defineProps<{ team: Team }>()
const inviting = ref(false)

const list = usePages((cursor) =>
  unwrap(api.GET('/teams/{id}/invitations', { params: { path: { id: team.id }, query: { cursor } } })),
)
const { items: invitations, remove } = useRemoval(list)

async function invite(email: string, admin: boolean) {
  const body = { email, role: admin ? 'admin' : 'member' } as const
  const invitation = await unwrap(api.POST('/teams/{id}/invitations', { params: { path: { id: team.id } }, body }))
  toast(joining('invite.done', { email: invitation.email }))
  await list.reload()
}

function withdraw(invitation: TeamInvitation) {
  const params = { path: { id: team.id, invitation_id: invitation.id } }
  return remove([invitation], unwrap(api.DELETE('/teams/{id}/invitations/{invitation_id}', { params })))
}
</script>

<template>
  <PageSection :title="joining('invite.list')">
    <template #actions>
      <UiButton :icon="UserPlus" @click="inviting = true">{{ joining('invite.open') }}</UiButton>
    </template>
    <UiPagedList :list :empty="!invitations.length">
      <InvitationRow
        v-for="invitation in invitations"
        :key="invitation.id"
        :invitation
        :admin="invitation.role === 'admin'"
        @resend="invite(invitation.email, invitation.role === 'admin').catch(toastError)"
        @withdraw="withdraw(invitation)"
      />
      <template #empty><UiEmpty :icon="Mail" :title="t('sent.empty')" :description="t('sent.emptyHint')" /></template>
    </UiPagedList>
    <InviteDialog
      v-if="inviting"
      :title="t('sent.inviteTitle', { name: team.name })"
      :description="t('sent.inviteDescription')"
      :without-mail="t('sent.withoutMail')"
      :invite
      @close="inviting = false"
    />
  </PageSection>
</template>
