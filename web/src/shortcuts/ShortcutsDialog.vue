<script setup lang="ts">
import UiDialog from '@/ui/UiDialog.vue'
import { isApple, shortcuts } from './keys'
import { t } from './text'

defineEmits<{ close: [] }>()

const { write, stop, ...anywhere } = shortcuts
const groups = {
  anywhere,
  chat: { send: ['Enter'], newLine: ['Shift', 'Enter'], assistants: ['@'], prompts: ['/'], write, stop },
}

const nameOf = (key: string) => (key === 'Mod' && isApple ? '⌘' : /^\w\w/.test(key) ? t.find(`keys.${key}`) : key)
</script>

<template>
  <UiDialog :title="t('title')" @close="$emit('close')">
    <section v-for="(group, title) in groups" :key="title">
      <h3 class="mb-1 text-xs font-medium text-tertiary">{{ t(`groups.${title}`) }}</h3>
      <dl class="text-sm">
        <div v-for="(keys, action) in group" :key="action" class="flex min-h-9 items-center justify-between gap-4">
          <dt>{{ t.find(`actions.${action}`) }}</dt>
          <dd class="flex shrink-0 gap-1">
            <kbd
              v-for="key in keys"
              :key
              class="min-w-6 rounded-sm border bg-secondary px-1.5 text-center font-sans text-xs leading-5.5 text-secondary"
              >{{ nameOf(key) }}</kbd
            >
          </dd>
        </div>
      </dl>
    </section>
  </UiDialog>
</template>
