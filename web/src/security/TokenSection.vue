<script setup lang="ts">
import { KeyRound, Plus, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Token } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { confirm } from '@/ui/confirm'
import { useRemoval } from '@/ui/removal'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import AccessRow from './AccessRow.vue'
import { datesOf } from './dates'
import NewTokenDialog from './NewTokenDialog.vue'
import { t } from './text'

const list = usePages((cursor) => unwrap(api.GET('/tokens', { params: { query: { cursor } } })))
const { items: tokens, remove } = useRemoval(list)
const creating = ref(false)

async function askToDelete(token: Token) {
  const { id, name } = token
  if (await confirm({ title: t('tokens.deleteTitle'), description: t('tokens.deleteDescription', { name }) })) {
    await remove([token], unwrap(api.DELETE('/tokens/{id}', { params: { path: { id } } })))
  }
}
</script>

<template>
  <PageSection :title="t('tokens.title')" :description="t('tokens.description')">
    <template #actions>
      <UiButton :icon="Plus" @click="creating = true">{{ t('tokens.new') }}</UiButton>
    </template>
    <UiPagedList :list :empty="!tokens.length">
      <template #empty>
        <UiEmpty :icon="KeyRound" :title="t('tokens.empty')" :description="t('tokens.emptyHint')" />
      </template>
      <AccessRow v-for="token in tokens" :key="token.id" :icon="KeyRound" :title="token.name" :details="datesOf(token)">
        <template #badge
          ><UiBadge>{{ token.scope.toUpperCase() }}</UiBadge></template
        >
        <UiIconButton :icon="Trash2" :label="t('delete', { name: token.name })" @click="askToDelete(token)" />
      </AccessRow>
    </UiPagedList>
    <RouterLink to="/api/v1/docs" class="link mt-4 inline-block text-sm">{{ t('tokens.reference') }}</RouterLink>
    <NewTokenDialog v-if="creating" @created="list.reload" @close="creating = false" />
  </PageSection>
</template>
