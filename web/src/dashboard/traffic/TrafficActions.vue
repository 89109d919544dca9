<script setup lang="ts">
import { ArrowUpRight, CircleStop } from '@lucide/vue'
import { useTemplateRef } from 'vue'
import { api, unwrap } from '@/api/client'
import type { TrafficDetails } from '@/api/types'
import { t as shell } from '@/shell/text'
import { confirm } from '@/ui/confirm'
import { toast, toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'

const { entry } = defineProps<{ entry: TrafficDetails }>()
const emit = defineEmits<{ stopped: [] }>()

const workflows = useTemplateRef('workflows')

async function stop() {
  const description = t('stop.description', { email: entry.user_email })
  if (!(await confirm({ title: t('stop.title'), description, action: t('stop.action') }))) return
  await unwrap(api.POST('/admin/conversations/{id}/stop', { params: { path: { id: entry.id } } }))
  workflows.value?.focus() // The button that was pressed is about to go.
  toast(t('stop.done'))
  emit('stopped')
}
</script>

<template>
  <div class="flex items-center gap-1.5">
    <UiButton
      v-if="entry.status === 'running' || entry.status === 'waiting'"
      size="sm"
      :icon="CircleStop"
      @click="stop().catch(toastError)"
    >
      {{ t('stop.action') }}
    </UiButton>
    <a
      ref="workflows"
      :href="entry.workflows_url"
      target="_blank"
      class="relative flex h-8 items-center gap-1.5 rounded-md px-3 text-sm font-medium text-secondary transition-colors hover:bg-ghost hover:text-primary"
    >
      {{ t('workflows') }}
      <span class="sr-only">{{ shell('inNewTab') }}</span>
      <ArrowUpRight class="size-4" aria-hidden="true" />
    </a>
  </div>
</template>
