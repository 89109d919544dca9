<script setup lang="ts">
import ChatList from '@/conversations/ChatList.vue'
import { t } from '../text'
import { kinds, type TabProps } from './kinds'

defineProps<TabProps>()
</script>

<template>
  <ChatList :scope="{ [kinds[kind].placeKey]: setup.id }" :label="t('tabs.chats')" :empty-hint="t(`${kind}.noChats`)" />
</template>
