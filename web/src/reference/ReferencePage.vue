<script setup lang="ts">
import { computed, shallowRef } from 'vue'
import { ApiError, toApiError } from '@/api/problem'
import BrandMark from '@/shell/BrandMark.vue'
import { useTitle } from '@/shell/title'
import { useAction } from '@/ui/action'
import UiError from '@/ui/UiError.vue'
import UiSkeleton from '@/ui/UiSkeleton.vue'
import { groupOperations, type OpenApi } from './document'
import OperationRow from './OperationRow.vue'
import SchemaFields from './SchemaFields.vue'
import { t } from './text'

useTitle(() => t('title'))

const baseUrl = `${location.origin}/api/v1`
const document = shallowRef<OpenApi>()
const groups = computed(() => (document.value ? [...groupOperations(document.value)] : []))

const load = useAction(async () => {
  const response = await fetch(`${baseUrl}/openapi.json`).catch(() => Promise.reject(new ApiError(0, 'offline')))
  if (!response.ok) throw toApiError(response.status, undefined)
  document.value = (await response.json()) as OpenApi
})
void load.run()
</script>

<template>
  <div class="mx-auto flex max-w-5xl gap-x-10 px-4 max-md:flex-col">
    <header class="shrink-0 py-4 md:sticky md:top-0 md:h-dvh md:w-48 md:overflow-y-auto md:p-1 md:pt-12">
      <BrandMark class="md:px-2.5" />
      <nav :aria-label="t('title')" class="mt-6 flex flex-col max-md:hidden">
        <a
          v-for="[tag] in groups"
          :key="tag"
          :href="`#${tag}`"
          class="rounded-md px-2.5 py-1.5 text-sm text-secondary capitalize hover:bg-ghost hover:text-primary"
        >
          {{ tag }}
        </a>
      </nav>
    </header>
    <main class="min-w-0 flex-1 pt-4 pb-20 md:pt-11">
      <h1 class="text-2xl font-semibold tracking-tight">{{ t('title') }}</h1>
      <p class="mt-3 text-sm leading-6 text-secondary">{{ t('introduction', { baseUrl }) }}</p>
      <p class="mt-3 flex flex-wrap gap-x-5 gap-y-2 text-sm">
        <RouterLink to="/profile/security" class="link">{{ t('createToken') }}</RouterLink>
        <a :href="`${baseUrl}/openapi.json`" class="link">{{ t('download') }}</a>
      </p>
      <UiError v-if="load.error" :error="load.error" @retry="load.run" />
      <UiSkeleton v-else-if="!document" :rows="8" class="mt-8" />
      <template v-else>
        <section v-for="[tag, operations] in groups" :id="tag" :key="tag" class="pt-10">
          <h2 class="mb-3 text-lg font-semibold capitalize">{{ tag }}</h2>
          <div class="divide-y rounded-lg border">
            <OperationRow v-for="operation in operations" :key="operation.operationId" :document :operation :base-url />
          </div>
        </section>
        <section class="pt-10">
          <h2 class="text-lg font-semibold">{{ t('errors') }}</h2>
          <p class="my-2 text-sm text-secondary">{{ t('errorsHint') }}</p>
          <SchemaFields :document :schema="{ $ref: '#/components/schemas/Problem' }" />
        </section>
      </template>
    </main>
  </div>
</template>
