<script setup lang="ts">
import { LifeBuoy } from '@lucide/vue'
import { computed } from 'vue'
import { api, unwrap } from '@/api/client'
import { useLoaded } from '@/api/useLoaded'
import SidebarLink from '@/shell/SidebarLink.vue'
import UiBadge from '@/ui/UiBadge.vue'
import { t } from './text'
import { onPingChange } from './usePings'

defineProps<{ onlyIfWaiting?: boolean }>()

const waiting = useLoaded(
  () => 'waiting' as const,
  (status) => unwrap(api.GET('/admin/pings', { params: { query: { status, limit: 20 } } })),
)
onPingChange(() => waiting.refresh())
const count = computed(() => waiting.value?.items.length ?? 0)
</script>

<template>
  <SidebarLink v-if="count || !onlyIfWaiting" to="/dashboard/pings" :icon="LifeBuoy">
    {{ t('title') }}
    <template #end>
      <UiBadge v-if="count" tone="warning" class="ml-auto tabular-nums">
        {{ waiting.value?.next_cursor ? `${count}+` : count }}<span class="sr-only">{{ t('waiting') }}</span>
      </UiBadge>
    </template>
  </SidebarLink>
</template>
