<script setup lang="ts">
import { Trash2 } from '@lucide/vue'
import { useRouter } from 'vue-router'
import PageSection from '@/shell/PageSection.vue'
import { confirm } from '@/ui/confirm'
import { toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import { t } from '../text'
import { kinds, type TabProps } from './kinds'

const { kind, setup } = defineProps<TabProps>()

const router = useRouter()

async function remove() {
  const { id, name } = setup
  const { remove, shelf } = kinds[kind]
  if (!(await confirm({ title: t('deleteTitle', { name }), description: t(`${kind}.deleteHint`) }))) return
  await router.replace(`/${kind}`)
  await remove(id).then(() => shelf().forget(id), toastError)
}
</script>

<template>
  <div>
    <PageSection :title="t(`${kind}.delete`)" :description="t(`${kind}.deleteHint`)">
      <UiButton variant="danger" :icon="Trash2" @click="remove">{{ t(`${kind}.delete`) }}</UiButton>
    </PageSection>
  </div>
</template>
