<script setup lang="ts">
import {
  Ban,
  Ellipsis,
  Gauge,
  KeyRound,
  MessageSquareText,
  ScrollText,
  Shield,
  ShieldOff,
  Trash2,
  UserCheck,
  VenetianMask,
} from '@lucide/vue'
import { computed, nextTick, ref, useTemplateRef } from 'vue'
import { useRouter } from 'vue-router'
import { useSession } from '@/account/session'
import type { UserChange, UserListing } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import { impersonate } from '@/impersonation/switch'
import { useInstance } from '@/shell/instance'
import { confirm } from '@/ui/confirm'
import type { MenuItem } from '@/ui/menu'
import { toastError } from '@/ui/toast'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiPersonRow from '@/ui/UiPersonRow.vue'
import BudgetDialog from './BudgetDialog.vue'
import ExtensionDialog from './ExtensionDialog.vue'
import { t } from './text'

const { user } = defineProps<{ user: UserListing }>()
const emit = defineEmits<{ update: [change: UserChange]; erase: []; resetFactor: [] }>()

const router = useRouter()
const { info } = useInstance()
const session = useSession()
const menuButton = useTemplateRef<{ $el: HTMLElement }>('menuButton')
const dialog = ref<'budget' | 'extension'>()
const isMe = computed(() => user.id === session.user?.id)
const label = computed(() => t('users.menu', { email: user.email }))

const agreed = (step: 'disable' | 'erase' | 'promote' | 'demote' | 'resetFactor' | 'impersonate') =>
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
const resetFactor = async () => (await agreed('resetFactor')) && emit('resetFactor')
const actAs = async () => (await agreed('impersonate')) && impersonate(user.id).catch(toastError)
const showActivity = () => router.push({ path: '/dashboard/audit', query: { person: user.email } })

/** The button goes when it is pressed, so the focus moves to its neighbour. */
async function approve() {
  enable()
  await nextTick()
  menuButton.value?.$el.focus()
}

const forOthers = computed<MenuItem[]>(() => [
  ...(info?.admins_read_conversations && !info.no_auth && !user.admin && user.status === 'active'
    ? [{ label: t('users.impersonate.action'), icon: VenetianMask, select: actAs }]
    : []),
  ...(user.has_authenticator ? [{ label: t('users.resetFactor.action'), icon: KeyRound, select: resetFactor }] : []),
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

const items = computed<MenuItem[]>(() => [
  { label: t('budget.action'), icon: Gauge, select: () => (dialog.value = 'budget') },
  { label: t('extension.action'), icon: MessageSquareText, select: () => (dialog.value = 'extension') },
  { label: t('users.activity'), icon: ScrollText, select: showActivity },
  ...(isMe.value ? [] : forOthers.value),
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
      <UiBadge v-if="user.has_authenticator">{{ t('users.secondFactor') }}</UiBadge>
    </template>
    <UiButton v-if="user.status === 'waiting'" size="sm" :icon="UserCheck" @click="approve">
      {{ t('users.approve') }}<span class="sr-only"> {{ user.email }}</span>
    </UiButton>
    <UiMenu v-slot="trigger" :label :items align="end">
      <UiIconButton ref="menuButton" v-bind="trigger" :icon="Ellipsis" :label />
    </UiMenu>
    <BudgetDialog v-if="dialog === 'budget'" :user @close="dialog = undefined" />
    <ExtensionDialog v-if="dialog === 'extension'" :user @close="dialog = undefined" />
  </UiPersonRow>
</template>
