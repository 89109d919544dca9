<script setup lang="ts">
import { LifeBuoy } from '@lucide/vue'
import { computed, ref, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { usePages } from '@/api/pages'
import { formatAgo } from '@/i18n/format'
import PingStatus from '@/pings/PingStatus.vue'
import { t as pings } from '@/pings/text'
import { onPingChange } from '@/pings/usePings'
import PageFrame from '@/shell/PageFrame.vue'
import UiAvatar from '@/ui/UiAvatar.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiPagedList from '@/ui/UiPagedList.vue'
import UiSegments from '@/ui/UiSegments.vue'
import { t } from './text'

const status = ref<'open' | 'closed'>('open')
const options = computed(() => (['open', 'closed'] as const).map((value) => ({ value, label: t(`${value}.label`) })))
const list = usePages((cursor) =>
  unwrap(api.GET('/admin/pings', { params: { query: { status: status.value, cursor } } })),
)
watch(status, list.reload)
onPingChange(list.reload)
</script>

<template>
  <PageFrame :title="pings('title')" :description="t('description')">
    <div class="flex flex-col gap-4">
      <UiSegments v-model="status" :label="t('filter')" :options class="sm:w-72" />
      <UiPagedList :list :empty="!list.items.length">
        <li v-for="ping in list.items" :key="ping.id">
          <RouterLink
            :to="`/dashboard/pings/${ping.id}`"
            class="flex gap-3 px-4 py-3 transition-colors hover:bg-ghost focus-visible:-outline-offset-2"
          >
            <UiAvatar :name="ping.user_name" />
            <div class="min-w-0 flex-1">
              <div class="flex flex-wrap items-center gap-x-2 gap-y-0.5">
                <span class="min-w-0 text-sm font-medium wrap-anywhere">{{ ping.user_name }}</span>
                <time :datetime="ping.created_at" class="mr-auto text-xs text-tertiary">
                  {{ formatAgo(ping.created_at) }}
                </time>
                <PingStatus :ping />
              </div>
              <p dir="auto" class="mt-0.5 line-clamp-2 text-sm wrap-anywhere text-secondary">{{ ping.reason }}</p>
            </div>
          </RouterLink>
        </li>
        <template #empty>
          <UiEmpty :icon="LifeBuoy" :title="t(`${status}.empty`)" :description="t(`${status}.hint`)" />
        </template>
      </UiPagedList>
    </div>
  </PageFrame>
</template>
