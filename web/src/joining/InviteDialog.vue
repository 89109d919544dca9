<script setup lang="ts">
import { computed, ref } from 'vue'
import EmailInput from '@/account/EmailInput.vue'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiSegments from '@/ui/UiSegments.vue'
import NoMailNotice from './NoMailNotice.vue'
import { t } from './text'

const { invite } = defineProps<{
  title: string
  description: string
  /** How the invitation gets there where no mail is set up. */
  withoutMail: string
  invite: (email: string, admin: boolean) => Promise<unknown>
}>()
const emit = defineEmits<{ close: [] }>()

const email = ref('')
const role = ref<'member' | 'admin'>('member')
const roles = computed(() => (['member', 'admin'] as const).map((value) => ({ value, label: t(`invite.${value}`) })))

const send = useAction(async () => {
  await invite(email.value, role.value === 'admin')
  emit('close')
})
</script>

<template>
  <UiDialog :title :description @submit="send.run" @close="emit('close')">
    <EmailInput v-model="email" autocomplete="off" />
    <UiSegments v-model="role" :label="t('invite.role')" :options="roles" />
    <NoMailNotice :text="withoutMail" />
    <UiAlert v-if="send.error">{{ errorText(send.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="send.busy">{{ t('invite.action') }}</UiButton>
    </template>
  </UiDialog>
</template>
