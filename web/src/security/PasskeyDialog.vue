<script setup lang="ts">
import { ref } from 'vue'
import { addPasskey } from '@/account/passkeys'
import { t as account } from '@/account/text'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { Passkey } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiInput from '@/ui/UiInput.vue'
import { deviceName } from './device'
import { t } from './text'

/** Renames `passkey`, or without one adds a new one. */
const { passkey } = defineProps<{ passkey?: Passkey }>()
const emit = defineEmits<{ saved: []; close: [] }>()

const name = ref(passkey?.name ?? deviceName(navigator.userAgent))

const rename = (id: string) =>
  unwrap(api.PATCH('/me/passkeys/{id}', { params: { path: { id } }, body: { name: name.value } }))

const save = useAction(async () => {
  await (passkey ? rename(passkey.id) : addPasskey(name.value))
  emit('saved')
  emit('close')
})
</script>

<template>
  <UiDialog :title="t(passkey ? 'passkeys.renameTitle' : 'passkeys.add')" @submit="save.run" @close="emit('close')">
    <!-- The pattern refuses a blank name before the device has made a passkey that the server would then not keep. -->
    <UiInput
      v-model="name"
      :label="account('name')"
      :hint="t('passkeys.nameHint')"
      pattern=".*\S.*"
      maxlength="100"
      autocomplete="off"
      required
    />
    <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy">{{ passkey ? ui('save') : t('continue') }}</UiButton>
    </template>
  </UiDialog>
</template>
