<script setup lang="ts">
import { computed } from 'vue'
import { useSession } from '@/account/session'
import { t } from './text'

const session = useSession()
const name = computed(() => session.user?.name.trim().split(/\s+/)[0])
</script>

<template>
  <div class="flex flex-[4] items-center justify-center px-6 py-7 sm:items-end">
    <p class="text-center text-2xl font-medium tracking-tight wrap-anywhere sm:text-3xl">
      {{ name ? t('greeting', { name }) : t('greetingAnyone') }}
    </p>
  </div>
</template>
