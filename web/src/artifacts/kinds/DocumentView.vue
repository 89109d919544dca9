<script setup lang="ts">
import type { Artifact, ArtifactVersion } from '@/api/types'
import MarkdownText from '@/markdown/MarkdownText.vue'

defineProps<{ artifact: Artifact; version: ArtifactVersion }>()
</script>

<template>
  <div tabindex="0" class="min-h-0 flex-1 overflow-y-auto px-5 py-6 -outline-offset-2 sm:px-8">
    <div class="mx-auto max-w-176"><MarkdownText :text="version.content" /></div>
  </div>
</template>
