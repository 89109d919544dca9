<script setup lang="ts">
import { Ellipsis, Pencil, Trash2 } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useRouter } from 'vue-router'
import type { KnowledgeBase } from '@/api/types'
import { confirm } from '@/ui/confirm'
import { t as ui } from '@/ui/text'
import { toastError } from '@/ui/toast'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiMenu from '@/ui/UiMenu.vue'
import UiNameDialog from '@/ui/UiNameDialog.vue'
import { useBases } from './store'
import { t } from './text'

const { base } = defineProps<{ base: KnowledgeBase }>()

const router = useRouter()
const bases = useBases()
const isRenaming = ref(false)

async function remove() {
  const { id, name } = base
  if (!(await confirm({ title: t('delete.title', { name }), description: t('delete.description') }))) return
  await router.replace('/knowledge')
  await bases.remove(id).catch(toastError)
}

const items = computed(() => [
  { label: t('rename'), icon: Pencil, select: () => (isRenaming.value = true) },
  { label: ui('delete'), icon: Trash2, danger: true, select: remove },
])
</script>

<template>
  <UiMenu v-slot="trigger" :label="t('menu', { name: base.name })" :items align="end">
    <UiIconButton v-bind="trigger" :icon="Ellipsis" :label="t('menu', { name: base.name })" />
  </UiMenu>
  <UiNameDialog
    v-if="isRenaming"
    :title="t('rename')"
    :action="ui('save')"
    :name="base.name"
    :save="(name) => bases.rename(base.id, name)"
    @close="isRenaming = false"
  />
</template>
