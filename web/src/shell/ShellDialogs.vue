<script setup lang="ts">
import { defineAsyncComponent, onMounted } from 'vue'
import { useRouter } from 'vue-router'
import { onShortcut } from '@/shortcuts/keys'
import { shellDialog } from './dialogs'
import { useSidebar } from './sidebar'

const loadSearch = () => import('@/search/SearchDialog.vue')
const SearchDialog = defineAsyncComponent(loadSearch)
const ShortcutsDialog = defineAsyncComponent(() => import('@/shortcuts/ShortcutsDialog.vue'))

const router = useRouter()
const close = () => (shellDialog.value = undefined)

onShortcut('search', () => (shellDialog.value = 'search'))
onShortcut('list', () => (shellDialog.value = 'shortcuts'))
onShortcut('newChat', () => router.push('/'))
onShortcut('sidebar', useSidebar().toggle)

// What is typed right after the shortcut must reach the search, so its code loads with the first key of all.
onMounted(() => window.addEventListener('keydown', () => void loadSearch().catch(() => undefined), { once: true }))
</script>

<template>
  <SearchDialog v-if="shellDialog === 'search'" @close="close" />
  <ShortcutsDialog v-else-if="shellDialog === 'shortcuts'" @close="close" />
</template>
