<script setup lang="ts" generic="Fields extends object">
import { computed, onScopeDispose, shallowReactive, shallowRef, watch } from 'vue'
import { onBeforeRouteLeave } from 'vue-router'
import { errorText } from '@/api/problem'
import { useAction } from '@/ui/action'
import { confirm } from '@/ui/confirm'
import { t as ui } from '@/ui/text'
import { toast } from '@/ui/toast'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { t } from './text'

/** Edits a copy of `saved`, and hands `save` the fields that differ. A change from elsewhere shows in the fields that were left alone. */
const { saved, save } = defineProps<{ saved: Fields; save: (changes: Partial<Fields>) => Promise<unknown> }>()
defineSlots<{ default(props: { draft: Fields }): unknown }>()

const draft = shallowReactive({ ...saved }) as Fields
const slotProps = { draft }
const base = shallowRef(saved)
const keys = Object.keys(saved) as (keyof Fields)[]
const same = (a: unknown, b: unknown) => JSON.stringify(a) === JSON.stringify(b)
const changed = computed(() => keys.filter((key) => !same(draft[key], base.value[key])))

watch(
  () => saved,
  (now) => {
    for (const key of keys) if (!changed.value.includes(key)) draft[key] = now[key]
    base.value = now
  },
)

const submit = useAction(async () => {
  const changes: Partial<Fields> = {}
  for (const key of changed.value) changes[key] = draft[key]
  await save(changes)
  // The server tidies what it stores. What was typed meanwhile stays.
  for (const key of keys) if (key in changes && same(draft[key], changes[key])) draft[key] = saved[key]
  toast(t('saved'))
})

onBeforeRouteLeave(
  () =>
    !changed.value.length ||
    submit.busy ||
    confirm({ title: t('unsaved.title'), description: t('unsaved.description'), action: t('unsaved.discard') }),
)
const warn = (event: Event) => changed.value.length > 0 && event.preventDefault()
addEventListener('beforeunload', warn)
onScopeDispose(() => removeEventListener('beforeunload', warn))
</script>

<template>
  <form class="flex flex-col gap-5" @submit.prevent="submit.run">
    <slot v-bind="slotProps" />
    <UiAlert v-if="submit.error">{{ errorText(submit.error) }}</UiAlert>
    <div class="flex items-center gap-3">
      <UiButton type="submit" :variant="changed.length ? 'primary' : 'secondary'" :busy="submit.busy">
        {{ ui('save') }}
      </UiButton>
      <span v-if="changed.length" class="text-xs text-tertiary">{{ t('unsaved.note') }}</span>
    </div>
  </form>
</template>
