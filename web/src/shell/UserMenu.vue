<script setup lang="ts">
import { ChevronsUpDown, Keyboard, LayoutDashboard, LogOut, Settings, UserRound } from '@lucide/vue'
import { computed } from 'vue'
import { useRouter } from 'vue-router'
import { useSession } from '@/account/session'
import type { MenuItem } from '@/ui/menu'
import UiAvatar from '@/ui/UiAvatar.vue'
import UiMenu from '@/ui/UiMenu.vue'
import { shellDialog } from './dialogs'
import { useInstance } from './instance'
import { t } from './text'

const router = useRouter()
const session = useSession()
const instance = useInstance()

const items = computed<MenuItem[]>(() => [
  { label: t('profile'), icon: UserRound, select: () => router.push('/profile') },
  { label: t('settings'), icon: Settings, select: () => router.push('/settings') },
  ...(session.user?.admin
    ? [{ label: t('dashboard'), icon: LayoutDashboard, select: () => router.push('/dashboard') }]
    : []),
  { label: t('shortcuts'), icon: Keyboard, select: () => (shellDialog.value = 'shortcuts') },
  ...(instance.info?.no_auth
    ? []
    : [{ label: t('signOut'), icon: LogOut, separated: true, select: () => router.push('/auth/logout') }]),
])
</script>

<template>
  <div v-if="session.user" class="shrink-0 border-t border-tertiary p-2">
    <UiMenu v-slot="trigger" :label="t('userMenu')" :items side="top" stretch>
      <button
        v-bind="trigger"
        type="button"
        class="flex w-full items-center gap-2.5 rounded-md p-2 text-left transition-colors hover:bg-ghost focus-visible:-outline-offset-2 aria-expanded:bg-ghost"
      >
        <span class="sr-only">{{ t('userMenu') }}</span>
        <UiAvatar :name="session.user.name || session.user.email" />
        <span class="min-w-0 flex-1">
          <span class="block truncate text-sm font-medium">{{ session.user.name }}</span>
          <span class="block truncate text-xs text-tertiary">{{ session.user.email }}</span>
        </span>
        <ChevronsUpDown class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
      </button>
    </UiMenu>
  </div>
</template>
