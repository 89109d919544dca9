<script setup lang="ts">
import { Search, Settings2 } from '@lucide/vue'
import { computed, ref, useId, useTemplateRef, watch } from 'vue'
import UiPickerPopup from '@/ui/UiPickerPopup.vue'
import { isComposing } from '../composer/keys'
import { useModels } from '../models'
import { t } from '../text'
import ModelOption from './ModelOption.vue'
import { searchModels } from './search'

const { trigger, current } = defineProps<{ trigger: HTMLElement; current?: string | null }>()
const emit = defineEmits<{ choose: [model: string]; close: [] }>()

const models = useModels()
const listId = useId()
const list = useTemplateRef('list')
const query = ref('')
const groups = computed(() => searchModels(models.items, query.value))
const matches = computed(() => groups.value.flatMap(([, group]) => group.map((model) => model.ref)))
const active = ref(models.firstAvailable(current))
const optionId = (model: string) => `${listId}-${encodeURIComponent(model)}`

// The side is chosen once, or the list would hop over its button as a search shortens it.
const side = trigger.getBoundingClientRect().top > innerHeight * 0.6 ? 'top' : 'bottom'

function reveal() {
  if (active.value) document.getElementById(optionId(active.value))?.scrollIntoView({ block: 'nearest' })
}

function onKeydown(event: KeyboardEvent) {
  if (isComposing(event)) return
  const step = { ArrowDown: 1, ArrowUp: -1 }[event.key]
  if (step) {
    active.value = matches.value.at((matches.value.indexOf(active.value ?? '') + step) % matches.value.length)
    reveal()
  } else if (event.key === 'Enter' && active.value) {
    emit('choose', active.value)
  } else {
    return
  }
  event.preventDefault()
}

watch(query, () => {
  active.value = matches.value[0]
  list.value?.scrollTo(0, 0)
})
watch(list, () => requestAnimationFrame(reveal), { once: true })
</script>

<template>
  <UiPickerPopup :trigger :side :label="t('picker.label')" @close="emit('close')">
    <label class="flex shrink-0 items-center gap-2.5 border-b px-4">
      <Search class="size-4 text-tertiary" aria-hidden="true" />
      <input
        v-model="query"
        role="combobox"
        autocomplete="off"
        :aria-expanded="matches.length > 0"
        :aria-controls="listId"
        :aria-activedescendant="active && optionId(active)"
        :aria-label="t('picker.search')"
        :placeholder="t('picker.search')"
        class="h-11 min-w-0 flex-1 text-base outline-none sm:text-sm"
        @keydown="onKeydown"
      />
    </label>
    <div
      v-show="matches.length"
      :id="listId"
      ref="list"
      role="listbox"
      :aria-label="t('picker.label')"
      class="scroll-pt-8 overflow-y-auto px-1.5 pb-1.5"
    >
      <div v-for="[provider, group] in groups" :key="provider" role="group" :aria-label="provider">
        <div
          aria-hidden="true"
          class="sticky top-0 truncate bg-raised px-2.5 pt-2.5 pb-1 text-xs font-medium text-tertiary"
        >
          {{ provider }}
        </div>
        <ModelOption
          v-for="model in group"
          :id="optionId(model.ref)"
          :key="model.ref"
          :model
          :is-current="model.ref === current"
          :class="model.ref === active && 'bg-ghost'"
          @pointermove="active = model.ref"
          @click="emit('choose', model.ref)"
        />
      </div>
    </div>
    <p v-if="!matches.length" role="status" class="px-4 py-6 text-center text-secondary">{{ t('picker.none') }}</p>
    <RouterLink
      to="/settings/models"
      class="flex h-10 shrink-0 items-center gap-2.5 rounded-b-lg border-t px-4 text-secondary -outline-offset-2 hover:text-primary"
    >
      <Settings2 class="size-4" aria-hidden="true" />{{ t('picker.manage') }}
    </RouterLink>
  </UiPickerPopup>
</template>
