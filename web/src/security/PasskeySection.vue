<script setup lang="ts">
import { FingerprintPattern, Pencil, Plus, Trash2 } from '@lucide/vue'
import { ref } from 'vue'
import { browserHasPasskeys } from '@/account/passkeys'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import type { Passkey } from '@/api/types'
import { useInstance } from '@/shell/instance'
import PageSection from '@/shell/PageSection.vue'
import { confirm } from '@/ui/confirm'
import { useRemoval } from '@/ui/removal'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import AccessRow from './AccessRow.vue'
import { datesOf } from './dates'
import ElsewhereNote from './ElsewhereNote.vue'
import PasskeyDialog from './PasskeyDialog.vue'
import { t } from './text'

const origin = useInstance().signInWays.passkey_origin
const isAtOrigin = origin === location.origin

const list = usePages((cursor) => unwrap(api.GET('/me/passkeys', { params: { query: { cursor } } })))
const { items: passkeys, remove } = useRemoval(list)
const dialog = ref<{ passkey?: Passkey }>()

async function askToDelete(passkey: Passkey) {
  const { id, name } = passkey
  if (await confirm({ title: t('passkeys.deleteTitle'), description: t('passkeys.deleteDescription', { name }) })) {
    await remove([passkey], unwrap(api.DELETE('/me/passkeys/{id}', { params: { path: { id } } })))
  }
}
</script>

<template>
  <PageSection :title="t('passkeys.title')" :description="t('passkeys.description')">
    <template v-if="isAtOrigin && browserHasPasskeys" #actions>
      <UiButton :icon="Plus" @click="dialog = {}">{{ t('passkeys.add') }}</UiButton>
    </template>
    <div class="flex flex-col gap-4">
      <UiAlert v-if="!origin" tone="info">{{ t('passkeys.unavailable') }}</UiAlert>
      <ElsewhereNote v-else-if="!isAtOrigin" :origin>{{ t('passkeys.elsewhere') }}</ElsewhereNote>
      <UiAlert v-else-if="!browserHasPasskeys" tone="info">{{ t('passkeys.unsupported') }}</UiAlert>
      <UiPagedList v-if="isAtOrigin || passkeys.length" :list :empty="!passkeys.length">
        <template #empty>
          <UiEmpty :icon="FingerprintPattern" :title="t('passkeys.empty')" :description="t('passkeys.emptyHint')" />
        </template>
        <AccessRow
          v-for="passkey in passkeys"
          :key="passkey.id"
          :icon="FingerprintPattern"
          :title="passkey.name"
          :details="datesOf(passkey)"
        >
          <UiIconButton :icon="Pencil" :label="t('rename', { name: passkey.name })" @click="dialog = { passkey }" />
          <UiIconButton :icon="Trash2" :label="t('delete', { name: passkey.name })" @click="askToDelete(passkey)" />
        </AccessRow>
      </UiPagedList>
    </div>
    <PasskeyDialog v-if="dialog" :passkey="dialog.passkey" @saved="list.reload" @close="dialog = undefined" />
  </PageSection>
</template>
