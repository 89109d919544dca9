<script setup lang="ts">
import { Download } from '@lucide/vue'
import { useInstance } from '@/shell/instance'
import UiCopyButton from '@/ui/UiCopyButton.vue'
import { t } from './text'

const { codes } = defineProps<{ codes: string[] }>()
const instance = useInstance()
const text = codes.join('\n') + '\n'
</script>

<template>
  <div class="rounded-md bg-ghost">
    <ul class="grid justify-items-center gap-y-1.5 p-4 font-mono text-[0.8125rem] sm:grid-cols-2">
      <li v-for="code in codes" :key="code">{{ code }}</li>
    </ul>
    <div class="flex items-center justify-between border-t py-1 pr-1 pl-4">
      <a
        :href="`data:text/plain,${encodeURIComponent(text)}`"
        :download="`${instance.name} ${t('totp.codesFile')}.txt`"
        class="link inline-flex items-center gap-1.5 text-sm"
      >
        <Download class="size-4" aria-hidden="true" />{{ t('totp.download') }}
      </a>
      <UiCopyButton :text />
    </div>
  </div>
</template>
