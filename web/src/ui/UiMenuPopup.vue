<script setup lang="ts">
import {
  DropdownMenuContent,
  DropdownMenuItem,
  DropdownMenuPortal,
  DropdownMenuRoot,
  DropdownMenuSeparator,
} from 'reka-ui'
import { nextTick } from 'vue'
import type { MenuItem } from './menu'

const {
  trigger,
  side = 'bottom',
  align = 'start',
} = defineProps<{
  trigger: HTMLElement
  label: string
  items: MenuItem[]
  side?: 'top' | 'bottom'
  align?: 'start' | 'end'
  stretch?: boolean
}>()
const emit = defineEmits<{ close: [] }>()

const byKeyboard = trigger.matches(':focus-visible')

function focusFirst(event: FocusEvent) {
  if (byKeyboard) (event.target as HTMLElement).querySelector<HTMLElement>('[role=menuitem]')?.focus()
}

// The trigger has the focus before an item acts, so a dialog that the item opens returns it there.
async function leave(item?: MenuItem) {
  emit('close')
  await nextTick()
  trigger.focus()
  await item?.select()
}

// The trigger's own click closes the menu; closing here as well would reopen it.
function ignoreTrigger(event: Event) {
  if (trigger.contains(event.target as Node)) event.preventDefault()
}
</script>

<template>
  <DropdownMenuRoot open :modal="false" @update:open="emit('close')">
    <DropdownMenuPortal :to="trigger.closest<HTMLElement>('main, aside') ?? 'body'">
      <DropdownMenuContent
        :reference="trigger"
        :aria-label="label"
        :aria-labelledby="undefined"
        :side
        :align
        :side-offset="6"
        :collision-padding="8"
        loop
        class="z-50 max-h-(--reka-dropdown-menu-content-available-height) max-w-[calc(100vw-1rem)] min-w-44 animate-rise overflow-y-auto rounded-lg border bg-raised p-1.5 text-sm shadow-lg outline-none"
        :class="{ 'w-(--reka-dropdown-menu-trigger-width)': stretch }"
        @interact-outside="ignoreTrigger"
        @focus.once="focusFirst"
        @keydown.esc.stop="leave()"
        @keydown.tab.prevent="leave()"
        @close-auto-focus.prevent
      >
        <template v-for="item in items" :key="item.label">
          <DropdownMenuSeparator v-if="item.separated" class="mx-2 my-1.5 border-t" />
          <DropdownMenuItem
            class="flex min-h-9 cursor-pointer items-center gap-2.5 rounded-md px-2.5 outline-none select-none"
            :class="item.danger ? 'text-danger data-highlighted:bg-danger' : 'data-highlighted:bg-ghost'"
            @select="leave(item)"
          >
            <component :is="item.icon" v-if="item.icon" class="size-4 shrink-0 opacity-75" aria-hidden="true" />
            {{ item.label }}
          </DropdownMenuItem>
        </template>
      </DropdownMenuContent>
    </DropdownMenuPortal>
  </DropdownMenuRoot>
</template>
