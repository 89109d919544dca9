<script setup lang="ts">
import { Play, RotateCw } from '@lucide/vue'
import { computed } from 'vue'
import { t as chat } from '@/chat/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { useNow } from './clock'
import { formatLifting } from './format'
import { t } from './text'

const { liftsAt } = defineProps<{ liftsAt: string; canContinue: boolean }>()
defineEmits<{ continue: []; retry: [] }>()

const now = useNow()
const hasLifted = computed(() => Date.parse(liftsAt) <= now.value)
</script>

<template>
  <UiAlert :tone="hasLifted ? 'neutral' : 'warning'">
    <p class="font-medium">{{ hasLifted ? t('lifted') : t('reached', { when: formatLifting(liftsAt, now) }) }}</p>
    <div class="mt-2.5 mb-0.5 flex flex-wrap gap-2 text-primary">
      <UiButton v-if="canContinue" size="sm" :icon="Play" @click="$emit('continue')">{{
        chat('message.continue')
      }}</UiButton>
      <UiButton size="sm" :icon="RotateCw" @click="$emit('retry')">{{ chat('message.retry') }}</UiButton>
      <UiButton to="/settings/usage" size="sm" variant="ghost">{{ t('show') }}</UiButton>
    </div>
  </UiAlert>
</template>
