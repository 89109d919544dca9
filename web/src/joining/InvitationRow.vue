<script setup lang="ts">
import { Ellipsis, Mail, Send, X } from '@lucide/vue'
import { computed } from 'vue'
import { formatAgo } from '@/i18n/format'
import type { MenuItem } from '@/ui/menu'
import UiBadge from '@/ui/UiBadge.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiPersonRow from '@/ui/UiPersonRow.vue'
import { t } from './text'

const { invitation } = defineProps<{
  invitation: { email: string; invited_by: string; created_at: string }
  admin: boolean
}>()
const emit = defineEmits<{ resend: []; withdraw: [] }>()

const label = computed(() => t('invite.menu', { email: invitation.email }))
const items = computed<MenuItem[]>(() => [
  { label: t('sendAgain'), icon: Send, select: () => emit('resend') },
  { label: t('invite.withdraw'), icon: X, danger: true, select: () => emit('withdraw') },
])
</script>

<template>
  <UiPersonRow
    :name="invitation.email"
    :detail="t('invite.by', { name: invitation.invited_by, when: formatAgo(invitation.created_at) })"
    :icon="Mail"
  >
    <template #badges>
      <UiBadge v-if="admin" tone="info">{{ t('invite.admin') }}</UiBadge>
    </template>
    <UiMenu v-slot="trigger" :label :items align="end">
      <UiIconButton v-bind="trigger" :icon="Ellipsis" :label />
    </UiMenu>
  </UiPersonRow>
</template>
