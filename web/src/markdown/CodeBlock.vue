<script setup lang="ts">
import { h } from 'vue'
import CodeFrame from './CodeFrame.vue'
import type { Span } from './highlight'
import { t } from './text'
import { useHighlight } from './useHighlight'

const props = defineProps<{ code: string; language: string; isGrowing: boolean }>()

const { batches, rest } = useHighlight(props)

const SpanBatch = ({ spans }: { spans: Span[] }) =>
  spans.map(({ text, color }) => h('span', { style: { color } }, text))
</script>

<template>
  <CodeFrame :label="language || t('plainCode')" :code>
    <pre tabindex="0"><code><SpanBatch v-for="(spans, index) in batches" :key="index" :spans />{{ rest }}</code></pre>
  </CodeFrame>
</template>
