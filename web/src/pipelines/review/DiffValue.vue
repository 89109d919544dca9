<script setup lang="ts">
import { t } from '../text'
import type { RowDiff } from '../types'

defineProps<{ cell?: RowDiff['cells'][number] }>()
</script>

<template>
  <bdi v-if="!cell?.changed" class="text-secondary" v-text="cell?.after" />
  <template v-else>
    <del v-if="cell.before" class="mr-1 rounded-xs bg-danger box-decoration-clone px-1 py-0.5 text-danger">
      <span class="sr-only" v-text="t('changes.before')" /><bdi v-text="cell.before" />
    </del>
    <ins v-if="cell.after" class="rounded-xs bg-success box-decoration-clone px-1 py-0.5 text-success no-underline">
      <span class="sr-only" v-text="t('changes.after')" /><bdi v-text="cell.after" />
    </ins>
  </template>
</template>
