<script setup lang="ts">
import { Globe, Laptop, Plug, Unplug } from '@lucide/vue'
import { onScopeDispose } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { ConnectedClient } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import AccessRow from '@/security/AccessRow.vue'
import { confirm } from '@/ui/confirm'
import { useRemoval } from '@/ui/removal'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import { t } from './text'

const list = usePages((cursor) => unwrap(api.GET('/mcp-clients', { params: { query: { cursor } } })))
const { items, remove } = useRemoval(list)

// The user connects a client in another window, and then comes back.
const reload = () => void list.reload()
addEventListener('focus', reload)
onScopeDispose(() => removeEventListener('focus', reload))

const detailsOf = (client: ConnectedClient) => [
  client.redirect_is_local ? t('list.local') : client.redirect_host,
  t('list.since', { when: formatAgo(client.created_at) }),
  t('list.used', { when: formatAgo(client.last_used_at) }),
]

async function disconnect(client: ConnectedClient) {
  const description = t('list.confirmDescription', { name: client.name })
  if (!(await confirm({ title: t('list.confirmTitle'), description, action: t('list.confirm') }))) return
  await remove([client], unwrap(api.DELETE('/mcp-clients/{id}', { params: { path: { id: client.id } } })))
}
</script>

<template>
  <UiPagedList :list :empty="!items.length">
    <template #empty><UiEmpty :icon="Plug" :title="t('list.empty')" :description="t('list.emptyHint')" /></template>
    <AccessRow
      v-for="client in items"
      :key="client.id"
      :icon="client.redirect_is_local ? Laptop : Globe"
      :title="client.name"
      :details="detailsOf(client)"
    >
      <UiIconButton :icon="Unplug" :label="t('list.disconnect', { name: client.name })" @click="disconnect(client)" />
    </AccessRow>
  </UiPagedList>
</template>
