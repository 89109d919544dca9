<script setup lang="ts">
import { CircleCheck, Inbox } from '@lucide/vue'
import { computed, shallowRef, useTemplateRef, watchEffect } from 'vue'
import { useSession } from '@/account/session'
import PageFrame from '@/shell/PageFrame.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ApprovalCard from './cards/ApprovalCard.vue'
import { provideFocusFallback } from './cards/focus'
import QuestionCard from './cards/QuestionCard.vue'
import { useInbox, type CallItem } from './store'
import { t } from './text'

/** The approval or question that an MCP client has sent its user to. */
const { id } = defineProps<{ id: string }>()

const inbox = useInbox()
const session = useSession()
const place = useTemplateRef('place')
provideFocusFallback(() => place.value)

const item = computed(() => inbox.calls.find((open) => open.id === id))
const seen = shallowRef<CallItem>()
watchEffect(() => (seen.value = item.value ?? seen.value))
</script>

<template>
  <PageFrame :title="t('request.title')" :parent="{ to: '/inbox', label: t('title') }">
    <div ref="place" tabindex="-1" class="outline-none">
      <ApprovalCard v-if="item?.type === 'approval'" :key="item.id" :approval="item" />
      <QuestionCard v-else-if="item" :key="`question ${item.id}`" :question="item" />
      <UiEmpty
        v-else-if="seen?.id === id"
        role="status"
        :icon="CircleCheck"
        :title="t('request.settled')"
        :description="seen.client && t('request.goBack', { client: seen.client })"
      />
      <UiError v-else-if="inbox.error" :error="inbox.error" @retry="inbox.load" />
      <UiSkeleton v-else-if="!inbox.loaded" :rows="4" />
      <UiEmpty
        v-else
        :icon="Inbox"
        :title="t('request.gone')"
        :description="t('request.goneHint', { email: session.user?.email ?? '' })"
      />
    </div>
  </PageFrame>
</template>
