<script setup lang="ts">
import { Plug, X } from '@lucide/vue'
import { visible } from '@/tools/exact'
import { toastError } from '@/ui/toast'
import type { PageRequests } from './requests'
import { t } from './text'

const { server } = defineProps<{ server: PageRequests }>()

server.loadServices().catch(toastError)
</script>

<template>
  <div
    v-if="server.services.value.length"
    class="flex shrink-0 flex-wrap items-center gap-1.5 border-t px-3 py-1.5 text-xs text-tertiary"
  >
    <Plug class="size-3.5" aria-hidden="true" />
    {{ t('services.label') }}
    <button
      v-for="service in server.services.value"
      :key="service.id"
      type="button"
      :aria-label="t('services.revoke', { service: service.name })"
      :title="t('services.revoke', { service: service.name })"
      class="flex h-6 items-center gap-1 rounded-full bg-ghost pr-1.5 pl-2.5 text-secondary transition-colors hover:bg-tertiary"
      @click="server.allow(service, false).catch(toastError)"
    >
      <bdi>{{ visible(service.name) }}</bdi>
      <X class="size-3" aria-hidden="true" />
    </button>
  </div>
</template>
