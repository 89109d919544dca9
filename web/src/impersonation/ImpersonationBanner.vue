<script setup lang="ts">
import { Undo2, VenetianMask } from '@lucide/vue'
import { computed } from 'vue'
import type { Impersonation, User } from '@/api/types'
import { language } from '@/i18n'
import { useAction } from '@/ui/action'
import { toastError } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import { endImpersonation } from './switch'
import { t } from './text'

const { impersonation } = defineProps<{ user: User; impersonation: Impersonation }>()

const time = computed(() =>
  new Date(impersonation.expires_at).toLocaleTimeString(language.value, { timeStyle: 'short' }),
)
const end = useAction(() => endImpersonation().catch(toastError))
</script>

<template>
  <section
    :aria-label="t('label')"
    class="flex shrink-0 items-center gap-3 bg-warning py-2 pr-2 pl-4 text-sm text-warning"
  >
    <VenetianMask class="size-4 shrink-0 max-sm:hidden" aria-hidden="true" />
    <p class="min-w-0 flex-1 wrap-anywhere max-sm:text-xs">
      <strong class="font-semibold">{{ t('actingAs', { name: user.name }) }}</strong>
      {{ t('until', { time }) }}
    </p>
    <UiButton size="sm" :icon="Undo2" :busy="end.busy" class="text-primary" @click="end.run">{{ t('end') }}</UiButton>
  </section>
</template>
