<script setup lang="ts">
import { PanelLeft } from '@lucide/vue'
import { computed, defineAsyncComponent, useTemplateRef, watch } from 'vue'
import { useRoute } from 'vue-router'
import { useSession } from '@/account/session'
import { useArtifacts } from '@/artifacts/store'
import { useNotifications } from '@/inbox/notifications'
import UiIconButton from '@/ui/UiIconButton.vue'
import BrandMark from './BrandMark.vue'
import OperatorNotice from './OperatorNotice.vue'
import ShellDialogs from './ShellDialogs.vue'
import { useSidebar } from './sidebar'
import { t } from './text'
import UserMenu from './UserMenu.vue'

const ImpersonationBanner = defineAsyncComponent(() => import('@/impersonation/ImpersonationBanner.vue'))

const session = useSession()
const route = useRoute()
const artifacts = useArtifacts()
const sidebar = useSidebar()
const main = useTemplateRef('main')
const covered = computed(() => sidebar.isDrawer && sidebar.open)
useNotifications()

const closeDrawer = () => (sidebar.drawerOpen = false)
watch(() => route.path, closeDrawer)

// A link to the open page changes no route, yet means "show me that page".
function closeAfterLink(event: MouseEvent) {
  if ((event.target as Element).closest('a')) closeDrawer()
}
</script>

<template>
  <div class="flex h-dvh overflow-clip">
    <div v-if="covered" class="fixed inset-0 z-20 animate-fade bg-scrim" @click="sidebar.toggle" />
    <aside
      :aria-label="t('sidebar')"
      :inert="!sidebar.open || artifacts.covers"
      class="z-30 flex w-68 shrink-0 flex-col border-r border-tertiary bg-secondary duration-200 max-md:fixed max-md:inset-y-0 max-md:w-76"
      :class="sidebar.open ? 'transition-[margin]' : 'invisible -ml-68 transition-[margin,visibility] max-md:-ml-76'"
      @click="closeAfterLink"
      @keydown.esc="covered && sidebar.toggle()"
    >
      <button
        v-if="!covered"
        type="button"
        class="fixed -top-20 left-2 z-10 rounded-md bg-raised px-4 py-2 text-sm font-medium focus:top-2"
        @click="main?.focus()"
      >
        {{ t('skip') }}
      </button>
      <div class="flex h-14 shrink-0 items-center justify-between gap-2 px-2">
        <BrandMark class="px-2 py-1" />
        <UiIconButton id="close-sidebar" :icon="PanelLeft" :label="t('closeSidebar')" @click="sidebar.toggle" />
      </div>
      <div class="min-h-0 flex-1 overflow-y-auto px-2 pb-2"><RouterView name="sidebar" /></div>
      <UserMenu />
    </aside>
    <main ref="main" tabindex="-1" :inert="covered" class="flex min-w-0 flex-1 flex-col outline-none">
      <ImpersonationBanner
        v-if="session.user?.impersonation"
        :user="session.user"
        :impersonation="session.user.impersonation"
      />
      <OperatorNotice />
      <div class="relative flex min-h-0 flex-1 flex-col"><RouterView /></div>
    </main>
    <ShellDialogs />
  </div>
</template>
