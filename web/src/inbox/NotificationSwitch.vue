<script setup lang="ts">
import { computed, ref } from 'vue'
import UiSwitch from '@/ui/UiSwitch.vue'
import { canNotify, setNotifications, wantsNotifications } from './notifications'
import { t } from './text'

const read = () => ({ on: wantsNotifications(), blocked: canNotify() && Notification.permission === 'denied' })

const state = ref(read())
const hint = computed(() => {
  if (!canNotify()) return t('notify.unavailable')
  return t(state.value.blocked ? 'notify.blocked' : 'notify.hint')
})

async function change(on: boolean) {
  await setNotifications(on)
  state.value = read()
}
</script>

<template>
  <UiSwitch
    :model-value="state.on"
    :label="t('notify.label')"
    :hint
    :disabled="!canNotify()"
    @update:model-value="change"
  />
</template>
