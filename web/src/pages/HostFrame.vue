<script setup lang="ts">
import { ShieldAlert, RotateCw, X } from '@lucide/vue'
import { computed, onBeforeUnmount, ref, useTemplateRef, watch } from 'vue'
import { language } from '@/i18n'
import { isDark } from '@/ui/theme'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { openChannel, type Channel } from './channel'
import { guardFocus } from './focus'
import { fontFaces, styleVariables } from './look'
import { pageMethods, type Attempt } from './methods'
import PagePrompt from './PagePrompt.vue'
import PageServices from './PageServices.vue'
import { createPrompts } from './prompts'
import { fieldsOf, type DisplayMode, type Method } from './protocol'
import { pageRequests } from './requests'
import { t } from './text'

/** The heights between which a page that does not fill its parent may choose. */
const HEIGHT = { least: 40, first: 200, most: 720 }
/** How long after its document has loaded the outer frame may take to speak up. */
const PATIENCE = 5000

// The MCP Apps host of one page. It shows one document once: give it a new key for another, and on `reload`.
const { mode = 'inline', ...props } = defineProps<{
  pageId: string
  title: string
  html: string
  /** Of an artifact: the version whose handler answers actions. */
  version?: number
  mode?: DisplayMode
  /** Takes the parent's height, and not the page's. */
  fill?: boolean
  /** More that the page can ask for, or tell. */
  methods?: Record<string, (params: unknown) => unknown>
}>()
const emit = defineEmits<{ ready: []; reload: []; mode: [mode: DisplayMode] }>()

const frame = useTemplateRef('frame')
const stage = ref<'waiting' | 'ready' | 'loaded' | 'left' | 'grabbed' | 'failed'>('waiting')
const isInitialized = ref(false)
const height = ref(HEIGHT.first)
const refused = ref<Attempt>()
// A page that keeps trying is mentioned once.
const mentioned = new Set<Attempt>()
const life = new AbortController()
onBeforeUnmount(() => life.abort())
// With its frame, a page that is stopped loses its prompts and the answers that were on their way.
watch(frame, (now) => now ?? life.abort(), { flush: 'sync' })

const prompts = createPrompts(life.signal)
const server = pageRequests(props.pageId, prompts, life.signal)
const actsCount = guardFocus(
  { frame: () => frame.value, isActive: () => channel.isActive(), onPersistence: () => (stage.value = 'grabbed') },
  life.signal,
)
const channel: Channel = openChannel(
  { outer: () => frame.value?.contentWindow, method: (name) => methods.value.get(name), actsCount, onStage },
  life.signal,
)

const theme = computed(() => (isDark.value ? 'dark' : 'light'))
const context = computed(() => ({
  theme: theme.value,
  locale: language.value,
  displayMode: mode,
  containerDimensions: props.fill ? undefined : { maxHeight: HEIGHT.most },
}))
const fullContext = async () => ({
  ...context.value,
  styles: { variables: styleVariables(isDark.value), css: { fonts: await fontFaces() } },
})

const standard: Record<string, Method> = {
  ...pageMethods({
    channel,
    prompts,
    server,
    version: () => props.version,
    mode: () => mode,
    onMode: (wanted) => emit('mode', wanted),
    onRefused: (attempt) => mentioned.has(attempt) || mentioned.add((refused.value = attempt)),
  }),
  ping: () => ({}),
  'ui/initialize': async () => ({
    protocolVersion: '2026-01-26',
    hostInfo: { name: 'planchat', version: '1' },
    hostCapabilities: {
      openLinks: {},
      downloadFile: {},
      serverTools: {},
      serverResources: {},
      message: { text: {} },
      updateModelContext: { text: {}, structuredContent: {} },
    },
    hostContext: {
      ...(await fullContext()),
      availableDisplayModes: ['inline', 'fullscreen'],
      timeZone: Intl.DateTimeFormat().resolvedOptions().timeZone,
      platform: 'web',
    },
  }),
  'ui/notifications/initialized': () => {
    isInitialized.value = true
    emit('ready')
  },
  'ui/notifications/size-changed': (params) => {
    const wanted = Math.ceil(Number(fieldsOf(params).height))
    if (wanted > 0 && mode === 'inline') height.value = Math.min(Math.max(wanted, HEIGHT.least), HEIGHT.most)
  },
}
const methods = computed(() => new Map(Object.entries<Method>({ ...props.methods, ...standard })))

function onStage(reached: 'ready' | 'loaded' | 'left') {
  stage.value = reached
  if (reached !== 'ready') return
  isInitialized.value = false
  channel.tell({ type: 'theme', theme: theme.value })
  channel.tell({ type: 'show', html: props.html, title: props.title })
}

// A frame fires `load` for an error page too.
function expectWord() {
  setTimeout(() => stage.value === 'waiting' && (stage.value = 'failed'), PATIENCE)
}

function notify(method: string, params: unknown) {
  if (isInitialized.value) channel.notify(method, params)
}

watch([context, isInitialized], async () => {
  channel.tell({ type: 'theme', theme: theme.value })
  notify('ui/notifications/host-context-changed', await fullContext())
})

defineExpose({ notify })
</script>

<template>
  <div data-page class="flex min-h-0 flex-col" :class="{ 'h-full': fill }">
    <UiEmpty
      v-if="stage === 'left' || stage === 'grabbed' || stage === 'failed'"
      role="alert"
      class="flex-1 justify-center"
      :icon="ShieldAlert"
      :title="t(`${stage}.title`)"
      :description="t(`${stage}.description`)"
    >
      <UiButton size="sm" :icon="RotateCw" @click="emit('reload')">{{ t('reload') }}</UiButton>
    </UiEmpty>
    <div v-else class="relative min-h-0" :class="{ 'flex-1': fill }" :style="fill ? {} : { height: `${height}px` }">
      <UiSkeleton v-if="stage === 'waiting'" class="absolute inset-x-5 top-3" />
      <iframe
        ref="frame"
        :src="`/api/v1/pages/${pageId}/frame`"
        :title
        sandbox="allow-scripts allow-forms"
        class="block size-full"
        :class="{ invisible: stage === 'waiting' }"
        @load="expectWord"
      />
    </div>

    <div
      v-if="refused"
      role="status"
      class="flex shrink-0 items-center gap-2 bg-warning py-0.5 pr-1 pl-3 text-sm text-warning"
    >
      <ShieldAlert class="size-4 shrink-0" aria-hidden="true" />
      <span class="flex-1 py-1">{{ t(`refused.${refused}`) }}</span>
      <UiIconButton :icon="X" :label="t('dismiss')" size="sm" @click="refused = undefined" />
    </div>
    <PagePrompt
      v-if="prompts.open[0]"
      :key="prompts.open[0].key"
      :prompt="prompts.open[0]"
      :title
      :allowed="server.services.value"
      :frame
      :class="{ 'max-h-3/4': fill }"
    />
    <PageServices v-if="version" :server />
  </div>
</template>
