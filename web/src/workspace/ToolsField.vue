<script setup lang="ts">
import type { ToolChoice } from '@/api/types'
import ToolPanes from '@/tools/picker/ToolPanes.vue'

const choice = defineModel<ToolChoice>({ required: true })
</script>

<template>
  <!-- Enter in the search for a tool would submit the form around it. -->
  <div
    class="flex max-h-[32rem] flex-col rounded-lg border text-sm"
    @keydown.enter="($event.target as HTMLElement).matches('[type=search]') && $event.preventDefault()"
  >
    <ToolPanes v-model="choice" />
  </div>
</template>
