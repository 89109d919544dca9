<script setup lang="ts">
import { Download } from '@lucide/vue'
import { shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { ToolCall, ToolCallDetails } from '@/api/types'
import { useOnlooker } from '@/chat/onlooker'
import { formatBytes } from '@/i18n/format'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import CallArguments from '../CallArguments.vue'
import RiskBadge from '../RiskBadge.vue'
import { t } from '../text'
import TextBox from '../TextBox.vue'
import { fileUrl } from '@/files/links'

const { call } = defineProps<{ call: ToolCall }>()

const onlooker = useOnlooker()
const details = shallowRef<ToolCallDetails>()
const load = useAction(async () => {
  const { id, status } = call
  const fetched = await (onlooker?.fetchCall(id) ?? unwrap(api.GET('/tool-calls/{id}', { params: { path: { id } } })))
  if (status === call.status) details.value = fetched
})
watch(() => call.status, load.run, { immediate: true })
</script>

<template>
  <div class="flex flex-col gap-2.5 py-0.5">
    <p v-if="call.reason || call.service" class="wrap-anywhere whitespace-pre-wrap text-secondary">
      <RiskBadge v-if="call.service && call.risk" :risk="call.risk" class="mr-2" /><bdi>{{ call.reason }}</bdi>
    </p>
    <UiAlert v-if="call.status === 'unknown'" tone="warning">{{ t('details.unknown') }}</UiAlert>
    <p v-if="load.error" role="alert" class="text-danger">
      {{ errorText(load.error) }}
      <button type="button" class="link" @click="load.run()">{{ ui('retry') }}</button>
    </p>
    <UiSkeleton v-else-if="!details" :rows="2" />
    <template v-if="details">
      <CallArguments :json="details.arguments_text" />
      <TextBox v-if="details.result" :label="t('details.result')" :text="details.result" />
      <p v-if="details.result_file_id" class="flex flex-wrap gap-x-2 text-tertiary">
        {{ t('details.cut') }}
        <a v-if="!onlooker" :href="fileUrl(details.result_file_id)" download class="link flex items-center gap-1">
          <Download class="size-3.5" aria-hidden="true" />
          {{ t('details.download', { size: formatBytes(details.result_size) }) }}
        </a>
      </p>
    </template>
  </div>
</template>
