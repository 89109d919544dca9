<script setup lang="ts">
import { Inbox } from '@lucide/vue'
import SidebarLink from '@/shell/SidebarLink.vue'
import UiBadge from '@/ui/UiBadge.vue'
import { useInbox } from './store'
import { t } from './text'

const inbox = useInbox()
</script>

<template>
  <SidebarLink to="/inbox" :icon="Inbox">
    {{ t('title') }}
    <template #end>
      <UiBadge v-if="inbox.items.length" tone="warning" class="ml-auto tabular-nums">
        {{ inbox.items.length }}<span class="sr-only">{{ t('waiting') }}</span>
      </UiBadge>
    </template>
  </SidebarLink>
</template>
