<script setup lang="ts">
import { computed } from 'vue'
import type { ArtifactVersion } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'
import { t } from '../text'

const { version } = defineProps<{ version: ArtifactVersion }>()

function fenced(language: string, code: string): string {
  const fence = '`'.repeat((code.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2) + 1)
  return `${fence}${language}\n${code.trimEnd()}\n${fence}`
}

const text = computed(() => {
  const handler = version.handler ? [t('handler'), fenced('js', version.handler)] : []
  return [fenced('html', version.content), ...handler].join('\n\n')
})
</script>

<template>
  <div class="min-h-0 flex-1 overflow-y-auto p-4"><MarkdownText :text /></div>
</template>
