<script setup lang="ts">
import { Globe, Maximize2, Minimize2 } from '@lucide/vue'
import { computed, onBeforeUnmount, onMounted, ref, shallowRef, useTemplateRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { PageView, ToolCall } from '@/api/types'
import { visible } from '@/tools/exact'
import { useAction } from '@/ui/action'
import UiAlert from '@/ui/UiAlert.vue'
import UiError from '@/ui/UiError.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import HostFrame from './HostFrame.vue'
import type { DisplayMode } from './protocol'
import { t } from './text'

const { call } = defineProps<{ call: ToolCall }>()

const root = useTemplateRef('root')
const host = useTemplateRef('host')
const toggle = useTemplateRef<{ $el: HTMLElement }>('toggle')
const view = shallowRef<PageView>()
const reloads = ref(0)
const mode = ref<DisplayMode>('inline')
const isFull = computed(() => mode.value === 'fullscreen')
const title = computed(() => `${call.service} · ${call.tool}`)

const load = useAction(async () => {
  view.value = await unwrap(api.GET('/pages/{id}/view', { params: { path: { id: call.id } } }))
})

// A long chat can have many views, and each is a program.
const nearing = new IntersectionObserver((entries) => {
  if (!entries.some(({ isIntersecting }) => isIntersecting)) return
  nearing.disconnect()
  void load.run()
})
onMounted(() => root.value && nearing.observe(root.value))
onBeforeUnmount(() => nearing.disconnect())

function deliver() {
  host.value?.notify('ui/notifications/tool-input', { arguments: view.value?.arguments })
  host.value?.notify('ui/notifications/tool-result', view.value?.result)
}

// A frame that is moved loads again. As a popover it covers the window from where it is.
watch(
  isFull,
  (full, _, onCleanup) => {
    if (!full) return
    root.value?.showPopover()
    const keepFocus = () => root.value?.contains(document.activeElement) || toggle.value?.$el.focus()
    document.addEventListener('focusin', keepFocus)
    onCleanup(() => document.removeEventListener('focusin', keepFocus))
  },
  { flush: 'post' },
)

function leaveFullScreen(event: KeyboardEvent) {
  if (!isFull.value) return
  event.stopPropagation()
  mode.value = 'inline'
}
</script>

<template>
  <UiAlert v-if="view?.failure" tone="warning" class="mb-2">{{ t('view.failed', { reason: view.failure }) }}</UiAlert>
  <div
    v-else
    ref="root"
    data-view
    :role="isFull ? 'dialog' : 'group'"
    :aria-modal="isFull || undefined"
    :aria-label="title"
    :popover="isFull ? 'manual' : undefined"
    class="flex flex-col overflow-hidden bg-primary text-primary"
    :class="isFull ? 'size-full' : 'mt-1 mb-3 rounded-xl border'"
    @keydown.esc="leaveFullScreen"
  >
    <div class="flex shrink-0 items-center gap-3 border-b py-0.5 pr-1 pl-3 text-xs text-tertiary">
      <span class="flex-1 truncate">{{ t('view.by', { service: visible(call.service) }) }}</span>
      <span v-if="view?.reaches.length" class="flex max-w-1/2 items-center gap-1" :title="view.reaches.join('\n')">
        <Globe class="size-3.5 shrink-0" aria-hidden="true" />
        <span class="truncate">{{ t('view.reaches', { origins: view.reaches.join(', ') }) }}</span>
      </span>
      <UiIconButton
        ref="toggle"
        :icon="isFull ? Minimize2 : Maximize2"
        :label="t(isFull ? 'view.shrink' : 'view.expand')"
        size="sm"
        @click="mode = isFull ? 'inline' : 'fullscreen'"
      />
    </div>
    <HostFrame
      v-if="view"
      ref="host"
      :key="reloads"
      :page-id="call.id"
      :title
      :html="view.html"
      :mode
      :fill="isFull"
      @ready="deliver"
      @reload="reloads++"
      @mode="mode = $event"
    />
    <UiError v-else-if="load.error" :error="load.error" @retry="load.run()" />
    <UiSkeleton v-else class="h-50 px-5 pt-6" />
  </div>
</template>
