<script setup lang="ts">
import { Ellipsis, LogOut, Pencil, Trash2, UsersRound } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { useRouter } from 'vue-router'
import { useSession } from '@/account/session'
import { api, unwrap } from '@/api/client'
import { ApiError } from '@/api/problem'
import type { Team } from '@/api/types'
import { useInstance } from '@/shell/instance'
import PageFrame from '@/shell/PageFrame.vue'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import type { MenuItem } from '@/ui/menu'
import { t as ui } from '@/ui/text'
import { toastError } from '@/ui/toast'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiNameDialog from '@/ui/UiNameDialog.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import GroupSection from './GroupSection.vue'
import MemberSection from './MemberSection.vue'
import { teamName } from './name'
import SentSection from './SentSection.vue'
import { t } from './text'

const { id } = defineProps<{ id: string }>()
const router = useRouter()
const session = useSession()
const hasGroups = useInstance().signInWays.providers.some((provider) => provider.id === 'oidc')

const team = ref<Team>()
const renaming = ref(false)
const params = computed(() => ({ path: { id } }))

const load = useAction(async () => {
  if (team.value?.id !== id) team.value = undefined
  team.value = await unwrap(api.GET('/teams/{id}', { params: params.value }))
})
watch(() => id, load.run, { immediate: true })

const isMissing = computed(() => load.error instanceof ApiError && [404, 422].includes(load.error.status))
const canManage = computed(() => team.value?.role === 'admin' && !team.value.personal)
const description = computed(() => {
  if (team.value?.personal) return t('personalHint')
  return team.value?.group ? t('group.follows', { group: team.value.group }) : undefined
})

async function rename(name: string) {
  team.value = await unwrap(api.PATCH('/teams/{id}', { params: params.value, body: { name } }))
}

async function depart(way: 'leave' | 'delete', request: () => Promise<unknown>) {
  const description = t(`${way}.description`, { name: team.value?.name ?? '' })
  if (!(await confirm({ title: t(`${way}.title`), description, action: t(`${way}.action`) }))) return
  await request().then(() => router.replace('/settings/teams'), toastError)
}

const leave = () =>
  depart('leave', () =>
    unwrap(api.DELETE('/teams/{id}/members/{user_id}', { params: { path: { id, user_id: session.user?.id ?? '' } } })),
  )
const remove = () => depart('delete', () => unwrap(api.DELETE('/teams/{id}', { params: params.value })))

const items = computed<MenuItem[]>(() => {
  const leaving = { label: t('leave.action'), icon: LogOut, select: leave }
  if (!canManage.value) return [leaving]
  return [
    { label: t('rename'), icon: Pencil, select: () => (renaming.value = true) },
    leaving,
    { label: t('delete.action'), icon: Trash2, danger: true, separated: true, select: remove },
  ]
})
</script>

<template>
  <PageFrame
    :title="team ? teamName(team) : t('team')"
    :description
    :parent="{ to: '/settings/teams', label: t('title') }"
  >
    <template v-if="team && !team.personal" #actions>
      <UiMenu v-slot="trigger" :label="t('menu')" :items align="end">
        <UiIconButton v-bind="trigger" :icon="Ellipsis" :label="t('menu')" />
      </UiMenu>
    </template>
    <template v-if="team">
      <MemberSection :team-id="id" :can-manage @own-role-changed="load.run" />
      <SentSection v-if="canManage" :team />
      <GroupSection v-if="canManage && session.user?.admin && (hasGroups || team.group)" v-model="team" />
      <UiNameDialog
        v-if="renaming"
        :title="t('rename')"
        :action="ui('save')"
        :name="team.name"
        :save="rename"
        @close="renaming = false"
      />
    </template>
    <UiEmpty v-else-if="isMissing" :icon="UsersRound" :title="t('missing')" :description="t('missingHint')" />
    <UiError v-else-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else :rows="6" />
  </PageFrame>
</template>
