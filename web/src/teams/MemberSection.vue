<script setup lang="ts">
import { Ellipsis, Shield, ShieldOff, UserMinus } from '@lucide/vue'
import { useSession } from '@/account/session'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Member } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { changeAtOnce } from '@/ui/change'
import { confirm } from '@/ui/confirm'
import type { MenuItem } from '@/ui/menu'
import { useRemoval } from '@/ui/removal'
import UiBadge from '@/ui/UiBadge.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import UiPersonRow from '@/ui/UiPersonRow.vue'
import { t } from './text'

type Row = Member & { id: string }

const { teamId } = defineProps<{ teamId: string; canManage: boolean }>()
const emit = defineEmits<{ ownRoleChanged: [] }>()
const session = useSession()

const list = usePages<Row>(async (cursor) => {
  const page = await unwrap(api.GET('/teams/{id}/members', { params: { path: { id: teamId }, query: { cursor } } }))
  return { ...page, items: page.items.map((member) => ({ ...member, id: member.user_id })) }
})
const { items: members, remove } = useRemoval(list)

const isMe = (member: Row) => member.id === session.user?.id
const at = (member: Row) => ({ params: { path: { id: teamId, user_id: member.id } } })
const menuLabel = ({ email }: Row) => t('members.menu', { email })

async function setRole(member: Row, role: Member['role']) {
  const request = unwrap(api.PATCH('/teams/{id}/members/{user_id}', { ...at(member), body: { role } }))
  await changeAtOnce(list, member, { role }, request)
  if (isMe(member)) emit('ownRoleChanged')
}

async function dismiss(member: Row) {
  const description = t('members.removeDescription', { name: member.name })
  if (!(await confirm({ title: t('members.removeTitle'), description, action: t('members.remove') }))) return
  await remove([member], unwrap(api.DELETE('/teams/{id}/members/{user_id}', at(member))))
}

function menuOf(member: Row): MenuItem[] {
  const role =
    member.role === 'admin'
      ? { label: t('members.demote'), icon: ShieldOff, select: () => setRole(member, 'member') }
      : { label: t('members.promote'), icon: Shield, select: () => setRole(member, 'admin') }
  if (isMe(member) || member.via_group) return [role]
  return [role, { label: t('members.remove'), icon: UserMinus, danger: true, select: () => dismiss(member) }]
}
</script>

<template>
  <PageSection :title="t('members.title')">
    <UiPagedList :list>
      <UiPersonRow v-for="member in members" :key="member.id" :name="member.name" :detail="member.email">
        <template #badges>
          <UiBadge v-if="isMe(member)">{{ t('members.you') }}</UiBadge>
          <UiBadge v-if="member.role === 'admin'" tone="info">{{ t('admin') }}</UiBadge>
          <UiBadge v-if="member.via_group">{{ t('members.viaGroup') }}</UiBadge>
        </template>
        <UiMenu v-if="canManage" v-slot="trigger" :label="menuLabel(member)" :items="menuOf(member)" align="end">
          <UiIconButton v-bind="trigger" :icon="Ellipsis" :label="menuLabel(member)" />
        </UiMenu>
      </UiPersonRow>
    </UiPagedList>
  </PageSection>
</template>
