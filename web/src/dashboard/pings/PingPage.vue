<script setup lang="ts">
import { Eye, EyeOff } from '@lucide/vue'
import { computed, defineAsyncComponent, ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { useLoaded } from '@/api/useLoaded'
import { formatDateTime } from '@/i18n/format'
import { entriesOf } from '@/pings/entries'
import PingEntries from '@/pings/PingEntries.vue'
import { t as pings } from '@/pings/text'
import { onPingChange } from '@/pings/usePings'
import { useInstance } from '@/shell/instance'
import PageFrame from '@/shell/PageFrame.vue'
import UiButton from '@/ui/UiButton.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import PingReplyForm from './PingReplyForm.vue'
import { t } from './text'

const ConversationViewer = defineAsyncComponent(() => import('../traffic/ConversationViewer.vue'))

const { id } = defineProps<{ id: string }>()

const instance = useInstance()
const loaded = useLoaded(
  () => id,
  (id) => unwrap(api.GET('/admin/pings/{id}', { params: { path: { id } } })),
)
onPingChange(() => loaded.refresh())

const ping = computed(() => loaded.value)
const canRead = computed(() => !!instance.info?.admins_read_conversations || !!ping.value?.shown)
/** Reading is audited, so it takes a press. */
const isReading = ref(false)
</script>

<template>
  <PageFrame
    :title="ping?.user_name ?? pings('title')"
    :description="ping && `${ping.user_email} · ${formatDateTime(ping.created_at)}`"
    :parent="{ to: '/dashboard/pings', label: pings('title') }"
  >
    <UiError v-if="loaded.error" :error="loaded.error" @retry="loaded.refresh()" />
    <UiSkeleton v-else-if="!ping" :rows="4" />
    <div v-if="ping" class="flex flex-col gap-4">
      <div v-if="canRead" class="flex flex-wrap items-center gap-x-3 gap-y-1">
        <UiButton size="sm" :icon="isReading ? EyeOff : Eye" :aria-expanded="isReading" @click="isReading = !isReading">
          {{ t(isReading ? 'hide' : 'read') }}
        </UiButton>
        <p class="text-xs text-tertiary">{{ t('audited') }}</p>
      </div>
      <p v-else class="flex gap-2 text-sm text-secondary">
        <EyeOff class="mt-0.5 size-4 shrink-0" aria-hidden="true" />{{ t('private') }}
      </p>
      <div v-if="canRead && isReading" class="flex h-[50dvh] flex-col overflow-hidden rounded-lg border">
        <ConversationViewer :id="ping.conversation_id" />
      </div>
      <PingEntries :entries="entriesOf(ping)" />
      <PingReplyForm :key="ping.id" :ping @change="loaded.refresh()" />
    </div>
  </PageFrame>
</template>
