<script setup lang="ts">
import { ExternalLink } from '@lucide/vue'
import { computed, ref } from 'vue'
import { useInstance } from '@/shell/instance'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiCommand from '@/ui/UiCommand.vue'
import UiSegments from '@/ui/UiSegments.vue'
import { mayBePublic, setupOf } from './setup'
import { t } from './text'

const { url } = defineProps<{ url: string }>()

const names = { claude: 'Claude', chatgpt: 'ChatGPT', cursor: 'Cursor', vscode: 'VS Code' }
const options = (['claude', 'chatgpt', 'cursor', 'vscode'] as const).map((value) => ({ value, label: names[value] }))
const client = ref<keyof typeof names>('claude')
const instance = useInstance()
const setup = computed(() => setupOf(instance.name, url))

const open = (link: string) => location.assign(link)
</script>

<template>
  <div class="flex flex-col gap-4 text-sm">
    <UiSegments v-model="client" :label="t('connect.client')" :options />
    <template v-if="client === 'claude' || client === 'chatgpt'">
      <UiAlert v-if="!mayBePublic(url)" tone="warning">{{ t('connect.notPublic', { client: names[client] }) }}</UiAlert>
      <ol class="list-decimal space-y-1.5 pl-5 marker:text-tertiary">
        <li v-for="step in ['open', 'paste', 'signIn'] as const" :key="step">{{ t(`connect.${client}.${step}`) }}</li>
      </ol>
      <div v-if="client === 'claude'">
        <p class="mb-2 text-secondary">{{ t('connect.claude.code') }}</p>
        <UiCommand :text="setup.claudeCode" />
      </div>
    </template>
    <ol v-else class="list-decimal space-y-3 pl-5 marker:text-tertiary">
      <li class="space-y-2.5">
        <p>{{ t(`connect.${client}`) }}</p>
        <UiCommand :text="setup[client].file" />
        <UiButton size="sm" :icon="ExternalLink" @click="open(setup[client].link)">
          {{ t('connect.add', { client: names[client] }) }}
        </UiButton>
      </li>
      <li>{{ t('connect.signIn') }}</li>
    </ol>
  </div>
</template>
