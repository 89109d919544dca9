<script setup lang="ts">
import { Lock, Plug, Plus } from '@lucide/vue'
import { computed, ref, shallowRef } from 'vue'
import { useRouter } from 'vue-router'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { Connector } from '@/api/types'
import PageFrame from '@/shell/PageFrame.vue'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import UiButton from '@/ui/UiButton.vue'
import UiEmpty from '@/ui/UiEmpty.vue'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { useConnecting } from './connecting'
import ConnectorDialog from './ConnectorDialog.vue'
import ConnectorFailure from './ConnectorFailure.vue'
import ConnectorRow from './ConnectorRow.vue'
import { asError } from './health'
import { t } from './text'

const GROUPS = ['own', 'teams', 'site', 'console'] as const

const router = useRouter()
const connectors = shallowRef<Connector[]>()
const cannotAdd = shallowRef<Connector['reason']>()
const adding = ref(false)

const load = useAction(async () => {
  const [list, setup] = await Promise.all([unwrap(api.GET('/connectors')), unwrap(api.GET('/connector-setup'))])
  cannotAdd.value = setup.cannot_add
  connectors.value = list.items
})
void load.run()

function groupOf({ source, team }: Connector): (typeof GROUPS)[number] {
  if (team) return team.personal ? 'own' : 'teams'
  return source === 'console' ? 'console' : 'site'
}

const groups = computed(() =>
  GROUPS.map((name) => ({ name, items: connectors.value?.filter((item) => groupOf(item) === name) ?? [] })).filter(
    ({ name, items }) => name === 'own' || items.length,
  ),
)

const connecting = useConnecting()
const connectingId = ref<string>()

function connect(id: string) {
  connectingId.value = id
  return connecting.run(id)
}

function open({ id, auth }: Connector) {
  return router.push({ path: `/settings/connectors/${id}`, state: { connect: auth === 'oauth' } })
}
</script>

<template>
  <PageFrame :title="t('title')" :description="t('description')">
    <template v-if="connectors && !cannotAdd" #actions>
      <UiButton variant="primary" :icon="Plus" :aria-label="t('add')" @click="adding = true">
        <span class="max-sm:hidden">{{ t('add') }}</span>
        <span class="sm:hidden">{{ t('addShort') }}</span>
      </UiButton>
    </template>
    <ConnectorFailure v-if="connecting.error" :error="connecting.error" class="-mb-4" />
    <UiError v-if="load.error" :error="load.error" @retry="load.run" />
    <UiSkeleton v-else-if="!connectors" :rows="4" />
    <div v-else class="flex flex-col gap-10">
      <PageSection v-for="{ name, items } in groups" :key="name" :title="t(`group.${name}`)">
        <ul v-if="items.length" class="divide-y overflow-hidden rounded-lg border">
          <ConnectorRow
            v-for="connector in items"
            :key="connector.id"
            :connector
            :connecting="connecting.busy && connectingId === connector.id"
            @connect="connect(connector.id)"
            @changed="load.run"
          />
        </ul>
        <UiEmpty
          v-else
          class="rounded-lg border"
          :icon="cannotAdd ? Lock : Plug"
          :title="t('empty')"
          :description="cannotAdd ? errorText(asError(cannotAdd)) : t('emptyHint')"
        />
      </PageSection>
    </div>
    <ConnectorDialog v-if="adding" @saved="open" @close="adding = false" />
  </PageFrame>
</template>
