<script setup lang="ts">
import { ref } from 'vue'
import { api, unwrap } from '@/api/client'
import { errorText } from '@/api/problem'
import type { Team } from '@/api/types'
import PageSection from '@/shell/PageSection.vue'
import { useAction } from '@/ui/action'
import { t as ui } from '@/ui/text'
import { toast } from '@/ui/toast'
import UiButton from '@/ui/UiButton.vue'
import UiInput from '@/ui/UiInput.vue'
import { t } from './text'

const team = defineModel<Team>({ required: true })
const group = ref(team.value.group ?? '')

const save = useAction(async () => {
  const params = { path: { id: team.value.id } }
  team.value = await unwrap(api.PUT('/teams/{id}/group', { params, body: { group: group.value } }))
  toast(t('group.saved'))
})
</script>

<template>
  <PageSection :title="t('group.title')" :description="t('group.description')">
    <form class="flex max-w-md flex-col gap-4" @submit.prevent="save.run">
      <UiInput
        v-model.trim="group"
        :label="t('group.label')"
        :hint="t('group.hint')"
        :error="save.error ? errorText(save.error) : undefined"
        maxlength="300"
        autocomplete="off"
        autocapitalize="none"
        spellcheck="false"
      />
      <UiButton type="submit" :busy="save.busy" class="self-start">{{ ui('save') }}</UiButton>
    </form>
  </PageSection>
</template>
