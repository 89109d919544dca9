<script setup lang="ts">
import { SearchX } from '@lucide/vue'
import { computed, onWatcherCleanup, ref, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { UserChange, UserListing } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { changeAtOnce } from '@/ui/change'
import { useRemoval } from '@/ui/removal'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiInput from '@/ui/UiInput.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import UiSelect from '@/ui/UiSelect.vue'
import AccountRow from './AccountRow.vue'
import { t } from './text'

const statuses = ['all', 'waiting', 'active', 'suspended', 'disabled'] as const
const options = computed(() => statuses.map((value) => ({ value, label: t(`users.status.${value}`) })))
const status = ref<(typeof statuses)[number]>('all')
const typed = ref('')

const list = usePages((cursor) => {
  const query = { cursor, q: typed.value || undefined, status: status.value === 'all' ? undefined : status.value }
  return unwrap(api.GET('/admin/users', { params: { query } }))
})
const { items: users, remove } = useRemoval(list)

watch(status, list.reload)
watch(typed, () => {
  const pause = setTimeout(() => void list.reload(), 200)
  onWatcherCleanup(() => clearTimeout(pause))
})

const at = ({ id }: UserListing) => ({ params: { path: { id } } })
const update = (user: UserListing, body: UserChange) =>
  changeAtOnce(list, user, body, unwrap(api.PATCH('/admin/users/{id}', { ...at(user), body })))
const erase = (user: UserListing) => remove([user], unwrap(api.DELETE('/admin/users/{id}', at(user))))

function resetFactor(user: UserListing) {
  const change = { has_authenticator: false }
  const request = unwrap(api.DELETE('/admin/users/{id}/second-factor', at(user))).then(() => change)
  return changeAtOnce(list, user, change, request)
}
</script>

<template>
  <PageSection :title="t('users.accounts')">
    <div class="mb-4 grid gap-3 sm:grid-cols-[1fr_14rem]">
      <UiInput
        v-model="typed"
        type="search"
        :label="t('users.search')"
        :placeholder="t('users.search')"
        hide-label
        maxlength="320"
      />
      <UiSelect v-model="status" :label="t('users.status.label')" :options hide-label />
    </div>
    <UiPagedList :list :empty="!users.length">
      <AccountRow
        v-for="user in users"
        :key="user.id"
        :user
        @update="update(user, $event)"
        @erase="erase(user)"
        @reset-factor="resetFactor(user)"
      />
      <template #empty>
        <UiEmpty :icon="SearchX" :title="t('users.noMatch')" :description="t('users.noMatchHint')" />
      </template>
    </UiPagedList>
  </PageSection>
</template>
