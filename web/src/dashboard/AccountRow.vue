<script setup lang="ts">
import { Ban, Ellipsis, Shield, ShieldOff, Trash2, UserCheck } from '@lucide/vue'
import { computed, nextTick, useTemplateRef } from 'vue'
import { useSession } from '@/account/session'
import type { UserChange, UserListing } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import { confirm } from '@/ui/confirm'
import type { MenuItem } from '@/ui/menu'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiPersonRow from '@/ui/UiPersonRow.vue'
import { t } from './text'

const { user } = defineProps<{ user: UserListing }>()
const emit = defineEmits<{ update: [change: UserChange]; erase: [] }>()

const session = useSession()
const menuButton = useTemplateRef<{ $el: HTMLElement }>('menuButton')
const isMe = computed(() => user.id === session.user?.id)
const label = computed(() => t('users.menu', { email: user.email }))

const agreed = (step: 'disable' | 'erase' | 'promote' | 'demote') =>
  confirm({
    title: t(`users.${step}.title`),
    description: t(`users.${step}.description`, { email: user.email }),
    action: t(`users.${step}.action`),
  })

const enable = () => emit('update', { status: 'active' })
const disable = async () => (await agreed('disable')) && emit('update', { status: 'disabled' })
const erase = async () => (await agreed('erase')) && emit('erase')
const promote = async () => (await agreed('promote')) && emit('update', { admin: true })
const demote = async () => (!user.admin_by_rule || (await agreed('demote'))) && emit('update', { admin: false })

/** The button goes when it is pressed, so the focus moves to its neighbour. */
async function approve() {
  enable()
  await nextTick()
  menuButton.value?.$el.focus()
}

const items = computed<MenuItem[]>(() => [
  ...(['disabled', 'suspended'].includes(user.status)
    ? [{ label: t('users.enable'), icon: UserCheck, select: enable }]
    : []),
  user.admin
    ? { label: t('users.demote.action'), icon: ShieldOff, select: demote }
    : { label: t('users.promote.action'), icon: Shield, select: promote },
  user.status === 'disabled'
    ? { label: t('users.erase.action'), icon: Trash2, danger: true, separated: true, select: erase }
    : { label: t('users.disable.action'), icon: Ban, danger: true, separated: true, select: disable },
])
</script>

<template>
  <UiPersonRow :name="user.name" :detail="`${user.email} · ${t('users.joined', { when: formatAgo(user.created_at) })}`">
    <template #badges>
      <UiBadge v-if="isMe">{{ t('users.you') }}</UiBadge>
      <UiBadge v-if="user.admin" tone="info">{{ t(user.admin_by_rule ? 'users.adminByRule' : 'users.admin') }}</UiBadge>
      <UiBadge v-if="user.status !== 'active'" :tone="user.status === 'disabled' ? 'danger' : 'warning'">
        {{ t(`users.status.${user.status}`) }}
      </UiBadge>
    </template>
    <UiButton v-if="user.status === 'waiting'" size="sm" :icon="UserCheck" @click="approve">
      {{ t('users.approve') }}<span class="sr-only"> {{ user.email }}</span>
    </UiButton>
    <UiMenu v-if="!isMe" v-slot="trigger" :label :items align="end">
      <UiIconButton ref="menuButton" v-bind="trigger" :icon="Ellipsis" :label />
    </UiMenu>
  </UiPersonRow>
</template>
