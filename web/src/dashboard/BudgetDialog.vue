<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { OwnLimit, UserListing } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import { toast } from '@/ui/toast'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiDialog from '@/ui/UiDialog.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { draftsOf, readAmount, type LimitDraft } from './budget'
import LimitFields from './LimitFields.vue'
import { t } from './text'

const { user } = defineProps<{ user: UserListing }>()
const emit = defineEmits<{ close: [] }>()

const params = { path: { id: user.id } }
const limits = ref<LimitDraft[]>([])
const checked = ref(false)

const load = useAction(async () => {
  limits.value = draftsOf(await unwrap(api.GET('/admin/users/{id}/budget', { params })))
})
void load.run()

const save = useAction(async () => {
  checked.value = true
  const own: OwnLimit[] = []
  for (const { per, unit, mode, typed } of limits.value.filter((limit) => limit.mode !== 'default')) {
    const amount = mode === 'none' ? null : readAmount(typed, unit)
    if (amount === undefined) return
    own.push({ per, unit, amount })
  }
  await unwrap(api.PUT('/admin/users/{id}/budget', { params, body: { own } }))
  toast(t('budget.saved'))
  emit('close')
})
</script>

<template>
  <UiDialog
    :title="t('budget.title', { name: user.name })"
    :description="t('budget.description')"
    wide
    @submit="save.run"
    @close="emit('close')"
  >
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="load.busy" :rows="6" />
    <div v-else class="grid gap-4 sm:grid-flow-col sm:grid-cols-2 sm:grid-rows-[repeat(3,auto)]">
      <LimitFields
        v-for="limit in limits"
        :key="limit.unit + limit.per"
        v-model:mode="limit.mode"
        v-model:typed="limit.typed"
        :limit
        :checked
      />
    </div>
    <UiAlert v-if="save.error">{{ errorText(save.error) }}</UiAlert>
    <template #actions>
      <UiButton @click="emit('close')">{{ ui('cancel') }}</UiButton>
      <UiButton type="submit" variant="primary" :busy="save.busy" :disabled="!limits.length">{{ ui('save') }}</UiButton>
    </template>
  </UiDialog>
</template>
