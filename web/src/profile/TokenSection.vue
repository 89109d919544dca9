<script setup lang="ts">
import { KeyRound, Plus, Trash2 } from '@lucide/vue'
import { computed, reactive, ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Token } from '@/api/types'
import { formatAgo } from '@/i18n/format'
import PageSection from '@/shell/PageSection.vue'
import { confirm } from '@/ui/confirm'
import { t as ui } from '@/ui/text'
import { toastError } from '@/ui/toast'
import UiBadge from '@/ui/UiBadge.vue'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import NewTokenDialog from './NewTokenDialog.vue'
import { t } from './text'

const list = usePages((cursor) => unwrap(api.GET('/tokens', { params: { query: { cursor } } })))
const deleted = reactive(new Set<string>())
const tokens = computed(() => list.items.filter(({ id }) => !deleted.has(id)))
const creating = ref(false)

async function remove({ id, name }: Token) {
  if (!(await confirm({ title: t('tokens.deleteTitle'), description: t('tokens.deleteDescription', { name }) }))) return
  deleted.add(id)
  try {
    await unwrap(api.DELETE('/tokens/{id}', { params: { path: { id } } }))
  } catch (error) {
    deleted.delete(id)
    toastError(error)
  }
}
</script>

<template>
  <PageSection :title="t('tokens.title')" :description="t('tokens.description')">
    <template #actions>
      <UiButton :icon="Plus" @click="creating = true">{{ t('tokens.new') }}</UiButton>
    </template>
    <div class="rounded-lg border">
      <UiError v-if="list.error" :error="list.error" @retry="list.retry" />
      <UiSkeleton v-else-if="!list.loaded" class="m-4" />
      <UiEmpty
        v-else-if="!tokens.length"
        :icon="KeyRound"
        :title="t('tokens.empty')"
        :description="t('tokens.emptyHint')"
      />
      <ul v-else class="divide-y">
        <li v-for="token in tokens" :key="token.id" class="flex items-center gap-3 py-3 pr-3 pl-4">
          <div class="min-w-0 flex-1">
            <p class="flex items-center gap-2 text-sm font-medium">
              <span class="truncate">{{ token.name }}</span>
              <UiBadge>{{ token.scope.toUpperCase() }}</UiBadge>
            </p>
            <p class="mt-0.5 text-xs text-tertiary">
              {{ t('tokens.created', { when: formatAgo(token.created_at) }) }} ·
              {{ token.last_used_at ? t('tokens.used', { when: formatAgo(token.last_used_at) }) : t('tokens.unused') }}
            </p>
          </div>
          <UiIconButton :icon="Trash2" :label="t('tokens.delete', { name: token.name })" @click="remove(token)" />
        </li>
      </ul>
    </div>
    <UiButton v-if="list.cursor" :busy="list.busy" class="mt-3 w-full" @click="list.more">{{
      ui('showMore')
    }}</UiButton>
    <RouterLink to="/api/v1/docs" class="link mt-4 inline-block text-sm">{{ t('tokens.reference') }}</RouterLink>
    <NewTokenDialog v-if="creating" @created="list.reload" @close="creating = false" />
  </PageSection>
</template>
