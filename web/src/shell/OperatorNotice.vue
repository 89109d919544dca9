<script setup lang="ts">
import { localized } from '@/i18n'
import { useInstance } from './instance'

const instance = useInstance()
</script>

<template>
  <p
    v-if="instance.info?.notice"
    role="note"
    class="shrink-0 bg-info px-4 py-2 text-center text-xs font-medium text-info"
  >
    {{ localized(instance.info.notice) }}
  </p>
</template>
