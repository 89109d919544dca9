<script setup lang="ts">
import { Eye, Pencil } from '@lucide/vue'
import { useSession } from '@/account/session'
import type { Consent } from '@/api/types'
import { useInstance } from '@/shell/instance'
import { t } from './text'

defineProps<{ consent: Consent }>()
const session = useSession()
const instance = useInstance()
</script>

<template>
  <p class="-mt-3 wrap-anywhere text-secondary">
    <bdi class="font-semibold text-primary">{{ consent.client_name }}</bdi>
    {{ t('consent.asks', { product: instance.name, email: session.user?.email ?? '' }) }}
  </p>
  <div class="rounded-lg border p-3.5 text-sm">
    <dl class="wrap-anywhere">
      <dt class="text-xs text-tertiary">{{ t('consent.goesTo') }}</dt>
      <dd class="text-base font-semibold">{{ consent.redirect_host }}</dd>
      <dd v-if="consent.redirect_is_local" class="text-secondary">{{ t('consent.local') }}</dd>
      <template v-if="consent.client_host">
        <dt class="mt-2 text-xs text-tertiary">{{ t('consent.published') }}</dt>
        <dd class="font-medium">{{ consent.client_host }}</dd>
      </template>
    </dl>
    <p class="mt-2 text-xs text-secondary">{{ t('consent.unchecked') }}</p>
  </div>
  <div class="text-sm">
    <h2 class="font-medium">{{ t('consent.can') }}</h2>
    <ul class="mt-2 space-y-2 text-secondary">
      <li class="flex gap-2.5"><Eye class="mt-0.5 size-4 shrink-0" aria-hidden="true" />{{ t('consent.read') }}</li>
      <li class="flex gap-2.5"><Pencil class="mt-0.5 size-4 shrink-0" aria-hidden="true" />{{ t('consent.write') }}</li>
    </ul>
  </div>
</template>
