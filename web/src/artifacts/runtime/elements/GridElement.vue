<script setup lang="ts">
/** `columns` is the most that there are. Where one would be narrower than `min` pixels, there are fewer. */
const { columns = 12, min = 130 } = defineProps<{ columns?: number; min?: number }>()
</script>

<template>
  <div :style="{ '--columns': columns, '--min': `${min}px` }"><slot /></div>
</template>

<style>
div {
  --share: calc((100% - (var(--columns) - 1) * 0.75rem) / var(--columns) - 0.1px);
  display: grid;
  grid-template-columns: repeat(auto-fit, minmax(min(100%, max(var(--min), var(--share))), 1fr));
  gap: 0.75rem;
}

::slotted(ui-button),
::slotted(ui-checkbox) {
  align-self: end;
}
</style>
