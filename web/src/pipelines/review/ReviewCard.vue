<script setup lang="ts">
import type { Review } from '@/api/types'
import { named } from '@/inbox/cards/title'
import { t } from '../text'
import ReviewForm from './ReviewForm.vue'
import StepChanges from './StepChanges.vue'

defineProps<{ review: Review }>()
</script>

<template>
  <ReviewForm
    :id="review.id"
    :title="t('review.title', { step: named(review.step_title), file: named(review.file_name) })"
  >
    <StepChanges :run-id="review.run_id" :step="review.step" />
  </ReviewForm>
</template>
