<script setup lang="ts">
import { Play, RotateCw } from '@lucide/vue'
import { computed } from 'vue'
import type { Message } from '@/api/types'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import { useMessageActions } from '../actions'
import { t } from '../text'

/** The failures that a provider's or a model's settings can cure. */
const FIXED_IN_SETTINGS = [
  'model_unavailable',
  'provider_auth',
  'provider_quota',
  'provider_unreachable',
  'provider_silent',
  'provider_error',
  'context_overflow',
]

const { message } = defineProps<{ message: Message }>()

const actions = useMessageActions()
const code = computed(() => message.error?.code ?? 'internal')
const reason = computed(() => t.find(`failure.${code.value}`) ?? t('failure.internal'))
// Retry would begin again, and leave the calls that have run on another branch.
const canContinue = computed(() => actions.isLast(message) && message.parts.some((part) => part.call))
</script>

<template>
  <UiAlert v-if="message.status === 'failed'">
    <p class="font-medium">{{ reason }}</p>
    <p v-if="message.error?.message && message.error.message !== reason" class="mt-0.5 text-secondary">
      {{ message.error.message }}
    </p>
    <div class="mt-2.5 mb-0.5 flex flex-wrap gap-2 text-primary">
      <UiButton v-if="canContinue" size="sm" :icon="Play" @click="actions.continueAfter(message)">
        {{ t('message.continue') }}
      </UiButton>
      <UiButton size="sm" :icon="RotateCw" @click="actions.regenerate(message)">{{ t('message.retry') }}</UiButton>
      <UiButton v-if="FIXED_IN_SETTINGS.includes(code)" to="/settings/models" size="sm" variant="ghost">
        {{ t('message.settings') }}
      </UiButton>
    </div>
  </UiAlert>
  <UiAlert v-else tone="neutral">
    <p>{{ reason }}</p>
    <UiButton
      v-if="code === 'step_limit' && actions.isLast(message)"
      size="sm"
      :icon="Play"
      class="mt-2.5 mb-0.5 text-primary"
      @click="actions.continueAfter(message)"
    >
      {{ t('message.continue') }}
    </UiButton>
  </UiAlert>
</template>
