<script setup lang="ts">
import { Check, ChevronDown, Search } from '@lucide/vue'
import { computed, ref, shallowRef, useId, watch } from 'vue'
import { isComposing } from '@/chat/composer/keys'
import { language } from '@/i18n'
import { matching } from '@/ui/matching'
import UiPickerPopup from '@/ui/UiPickerPopup.vue'
import { DETECT, languages, nameOf } from './languages'
import { t } from './text'

const { canDetect } = defineProps<{ label: string; canDetect?: boolean }>()
const chosen = defineModel<string>({ required: true })

const listId = useId()
const openAt = shallowRef<HTMLElement>()
const query = ref('')
const active = ref<string>()
const matches = computed(() => {
  const sorted = languages.toSorted((a, b) => nameOf(a).localeCompare(nameOf(b), language.value))
  const namesOf = (code: string) =>
    code === DETECT ? [nameOf(code)] : [nameOf(code), nameOf(code, code), nameOf(code, 'en')]
  return matching(canDetect ? [DETECT, ...sorted] : sorted, query.value, namesOf)
})

function activate(code?: string) {
  active.value = code
  requestAnimationFrame(() => document.getElementById(`${listId}-${code}`)?.scrollIntoView({ block: 'nearest' }))
}

function toggle(event: Event) {
  openAt.value = openAt.value ? undefined : (event.currentTarget as HTMLElement)
  query.value = ''
  activate(chosen.value)
}

function choose(code: string) {
  chosen.value = code
  openAt.value?.focus()
  openAt.value = undefined
}

function onKeydown(event: KeyboardEvent) {
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (isComposing(event) || (!step && event.key !== 'Enter')) return
  event.preventDefault()
  if (step) activate(matches.value.at((matches.value.indexOf(active.value ?? '') + step) % matches.value.length))
  else if (active.value) choose(active.value)
}

watch(query, () => activate(matches.value[0]), { flush: 'sync' })
</script>

<template>
  <button
    type="button"
    aria-haspopup="dialog"
    :aria-expanded="!!openAt"
    :aria-label="`${label}: ${nameOf(chosen)}`"
    class="control flex items-center justify-between gap-2 text-sm! font-medium hover:bg-tertiary"
    @click="toggle"
  >
    <span class="truncate">{{ nameOf(chosen) }}</span>
    <ChevronDown class="size-4 shrink-0 text-tertiary" aria-hidden="true" />
  </button>
  <UiPickerPopup v-if="openAt" :trigger="openAt" side="bottom" :label @close="openAt = undefined">
    <label class="flex shrink-0 items-center gap-2.5 border-b px-4">
      <Search class="size-4 text-tertiary" aria-hidden="true" />
      <input
        v-model="query"
        role="combobox"
        autocomplete="off"
        :aria-expanded="matches.length > 0"
        :aria-controls="listId"
        :aria-activedescendant="active && `${listId}-${active}`"
        :aria-label="t('searchLanguages')"
        :placeholder="t('searchLanguages')"
        class="h-11 min-w-0 flex-1 text-base outline-none sm:text-sm"
        @keydown="onKeydown"
      />
    </label>
    <div v-show="matches.length" :id="listId" role="listbox" :aria-label="label" class="overflow-y-auto p-1.5">
      <div
        v-for="code in matches"
        :id="`${listId}-${code}`"
        :key="code"
        role="option"
        :aria-selected="code === chosen"
        class="flex h-9 cursor-pointer items-center gap-1.5 rounded-md px-2.5 aria-selected:font-medium"
        :class="code === active && 'bg-ghost'"
        @pointermove="active = code"
        @click="choose(code)"
      >
        {{ nameOf(code) }}
        <Check v-if="code === chosen" class="size-4 text-accent" aria-hidden="true" />
        <span v-if="code !== DETECT && code !== language" :lang="code" class="ml-auto font-normal text-tertiary">
          {{ nameOf(code, code) }}
        </span>
      </div>
    </div>
    <p v-if="!matches.length" role="status" class="px-4 py-6 text-center text-secondary">{{ t('noLanguage') }}</p>
  </UiPickerPopup>
</template>
