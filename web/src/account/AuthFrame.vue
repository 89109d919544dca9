<script setup lang="ts">
import { useInstance } from '@/shell/instance'
import OperatorNotice from '@/shell/OperatorNotice.vue'
import { useTitle } from '@/shell/title'

const props = defineProps<{ title: string; description?: string }>()
const instance = useInstance()
useTitle(() => props.title)
</script>

<template>
  <main class="flex min-h-dvh flex-col bg-secondary max-sm:bg-primary">
    <OperatorNotice />
    <div class="m-auto w-full max-w-[26rem] pt-8 pb-[12vh]">
      <p class="mb-4 flex items-center justify-center gap-2.5 text-xl font-semibold tracking-tight sm:mb-7">
        <img :src="instance.logo" alt="" class="h-8 max-w-40 object-contain" />
        {{ instance.name }}
      </p>
      <div class="rounded-xl bg-primary p-6 sm:border sm:p-8 sm:shadow-sm">
        <h1 class="text-xl font-semibold tracking-tight">{{ title }}</h1>
        <p v-if="description" class="mt-1.5 text-sm text-secondary">{{ description }}</p>
        <div class="mt-6 flex flex-col gap-4"><slot /></div>
      </div>
    </div>
  </main>
</template>
