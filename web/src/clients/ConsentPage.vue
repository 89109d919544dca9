<script setup lang="ts">
import { computed, ref, shallowRef } from 'vue'
import { useRoute } from 'vue-router'
import AuthFrame from '@/account/AuthFrame.vue'
import { api, unwrap } from '@/api/client'
import { ApiError, errorText } from '@/api/problem'
import type { Consent } from '@/api/types'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import UiAlert from '@/ui/UiAlert.vue'
import UiButton from '@/ui/UiButton.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import ConsentFacts from './ConsentFacts.vue'
import { t } from './text'

// It is read once, so the decision is about the very request that was shown.
const query = new URL(useRoute().fullPath, location.origin).search.slice(1)

const consent = shallowRef<Consent>()
const load = useAction(async () => (consent.value = await unwrap(api.POST('/consent/read', { body: { query } }))))
void load.run()

const choice = ref<'allow' | 'deny'>()
const decided = ref(false)
const decide = useAction(async (decision: 'allow' | 'deny') => {
  choice.value = decision
  const { url } = await unwrap(api.POST('/consent', { body: { query, decision } }))
  // A link that opens a program leaves this page where it is.
  decided.value = true
  location.assign(url)
})
const choose = (decision: 'allow' | 'deny') => decide.busy || decide.run(decision)

const failed = computed(() => load.error || consent.value?.fault)
const explain = (error: unknown) => (error instanceof ApiError && t.find(`errors.${error.code}`)) || errorText(error)
</script>

<template>
  <AuthFrame :title="t(failed ? 'consent.failed' : 'consent.title')">
    <template v-if="load.error">
      <UiAlert>{{ explain(load.error) }}</UiAlert>
      <UiButton @click="load.run">{{ ui('retry') }}</UiButton>
      <UiButton variant="ghost" to="/">{{ t('consent.home') }}</UiButton>
    </template>
    <UiSkeleton v-else-if="!consent" :rows="5" />
    <UiAlert v-else-if="decided" :tone="choice === 'allow' ? 'success' : 'neutral'">
      {{ choice === 'allow' ? t('consent.allowed', { name: consent.client_name }) : t('consent.denied') }}
    </UiAlert>
    <template v-else>
      <UiAlert v-if="consent.fault">{{ t('consent.fault', { message: consent.fault.message }) }}</UiAlert>
      <ConsentFacts v-else :consent />
      <UiAlert v-if="decide.error">{{ explain(decide.error) }}</UiAlert>
      <UiButton v-if="consent.fault" :busy="decide.busy" @click="choose('deny')">
        <span class="truncate">{{ t('consent.back', { host: consent.redirect_host }) }}</span>
      </UiButton>
      <template v-else>
        <div class="mt-1 grid grid-cols-2 gap-3">
          <UiButton :busy="decide.busy && choice === 'deny'" @click="choose('deny')">{{ t('consent.deny') }}</UiButton>
          <UiButton variant="primary" :busy="decide.busy && choice === 'allow'" @click="choose('allow')">
            {{ t('consent.allow') }}
          </UiButton>
        </div>
        <p class="text-center text-xs text-tertiary">{{ t('consent.later') }}</p>
      </template>
    </template>
  </AuthFrame>
</template>
