<script setup lang="ts">
import { ArrowUpRight } from '@lucide/vue'
import { watch } from 'vue'
import { useRoute } from 'vue-router'
import { localized } from '@/i18n'
import { useLinks } from './links'
import { t } from './text'

const route = useRoute()
const links = useLinks()
watch(() => route.path, links.load, { immediate: true })
</script>

<template>
  <ul v-if="links.all.length" :aria-label="t('apps')" class="flex flex-col gap-px">
    <li v-for="link in links.all" :key="link.name">
      <a
        :href="link.url"
        target="_blank"
        rel="noopener noreferrer"
        class="group relative flex h-9 items-center gap-2.5 rounded-md px-2.5 text-sm transition-colors hover:bg-ghost focus-visible:-outline-offset-2 max-md:h-10"
      >
        <component :is="link.drawing ?? 'span'" class="size-4 shrink-0 text-secondary" aria-hidden="true" />
        <span class="flex-1 truncate">{{ localized(link.label) }}</span>
        <span class="sr-only">{{ t('inNewTab') }}</span>
        <ArrowUpRight
          class="size-3.5 shrink-0 text-tertiary group-hover:opacity-100! group-focus-visible:opacity-100! [@media(hover:hover)]:opacity-0"
          aria-hidden="true"
        />
      </a>
    </li>
  </ul>
</template>
