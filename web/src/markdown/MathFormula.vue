<script setup lang="ts">
import { useTemplateRef, watchPostEffect } from 'vue'

const { tex, display } = defineProps<{ tex: string; display: boolean }>()

const element = useTemplateRef('element')

// KaTeX owns the element's content. Until it has loaded, or if it can't, that is the formula as written.
watchPostEffect(() => {
  const [target, source, isDisplayed] = [element.value, tex, display]
  if (!target) return
  target.textContent = source
  import('./typeset').then(
    ({ typeset }) => typeset(target, source, isDisplayed),
    () => undefined,
  )
})
</script>

<template>
  <span ref="element" :class="display ? 'formula-display' : 'formula'" :tabindex="display ? 0 : undefined" />
</template>
