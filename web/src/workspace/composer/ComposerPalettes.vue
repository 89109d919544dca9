<script setup lang="ts">
import { SquareSlash } from '@lucide/vue'
import { computed, nextTick, onScopeDispose, ref, shallowRef, watch } from 'vue'
import AssistantAvatar from '../AssistantAvatar.vue'
import { useAssistants } from '../store'
import ArgumentsDialog from './ArgumentsDialog.vue'
import type { Option } from './options'
import PaletteList from './PaletteList.vue'
import PickChip from './PickChip.vue'
import type { PickedPrompt, Picks } from './picks'
import { triggerAt, without } from './trigger'

/** Opens the palettes as the user types in `input`, and shows what they have picked. */
const { input, isBound } = defineProps<{ input: HTMLTextAreaElement; isBound: boolean }>()
const text = defineModel<string>({ required: true })
const picks = defineModel<Picks>('picks', { required: true })

const caret = ref<number>()
/** Where the sign is whose palette was closed with Escape. */
const dismissedAt = ref<number>()
const asking = shallowRef<PickedPrompt>()

const found = computed(() => (caret.value === undefined ? undefined : triggerAt(text.value, caret.value)))
const trigger = computed(() =>
  found.value?.start === dismissedAt.value || (isBound && found.value?.sign === '@') ? undefined : found.value,
)
const assistant = computed(() => picks.value.assistant && useAssistants().byId.get(picks.value.assistant.id))
watch(found, (now) => now || (dismissedAt.value = undefined))

function follow() {
  const isCaret = document.activeElement === input && input.selectionStart === input.selectionEnd
  caret.value = isCaret ? input.selectionStart : undefined
}

function removeOnBackspace(event: KeyboardEvent) {
  if (event.key !== 'Backspace' || event.repeat || input.selectionEnd > 0) return
  if (picks.value.prompt) pick({ prompt: undefined })
  else if (picks.value.assistant) pick({ assistant: undefined })
}

const listening = new AbortController()
const { signal } = listening
for (const type of ['input', 'keyup', 'click', 'focus', 'blur']) input.addEventListener(type, follow, { signal })
input.addEventListener('keydown', removeOnBackspace, { signal })
onScopeDispose(() => listening.abort())
follow()

function pick(change: Picks) {
  picks.value = { ...picks.value, ...change }
  asking.value = undefined
  input.focus()
}

async function choose({ assistant, prompt }: Option) {
  const used = trigger.value
  if (!used) return
  text.value = without(text.value, used)
  if (prompt?.asks.length) asking.value = prompt
  else pick(prompt ? { prompt } : { assistant: assistant && { id: assistant.id } })
  await nextTick()
  input.setSelectionRange(used.start, used.start)
  follow()
}
</script>

<template>
  <div class="relative">
    <PaletteList
      v-if="trigger"
      :key="trigger.sign"
      :trigger
      :input
      @choose="choose"
      @close="dismissedAt = trigger?.start"
    />
  </div>
  <div v-if="assistant || picks.prompt" class="flex flex-wrap gap-1.5 px-3 pt-3">
    <PickChip v-if="assistant" :name="assistant.name" @remove="pick({ assistant: undefined })">
      <AssistantAvatar :assistant size="sm" /><span class="truncate">{{ assistant.name }}</span>
    </PickChip>
    <PickChip v-if="picks.prompt" :name="picks.prompt.title" @remove="pick({ prompt: undefined })">
      <SquareSlash class="size-4 shrink-0" aria-hidden="true" />
      <button
        v-if="picks.prompt.asks.length"
        type="button"
        aria-haspopup="dialog"
        class="link truncate"
        @click="asking = picks.prompt"
      >
        {{ picks.prompt.title }}
      </button>
      <span v-else class="truncate">{{ picks.prompt.title }}</span>
    </PickChip>
  </div>
  <ArgumentsDialog v-if="asking" :prompt="asking" @use="pick({ prompt: $event })" @close="asking = undefined" />
</template>
