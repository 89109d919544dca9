<script setup lang="ts">
import { ImagePlus } from '@lucide/vue'
import { computed, ref, useId, useTemplateRef } from 'vue'
import UiIconButton from '@/ui/UiIconButton.vue'
import AssistantAvatar from '../AssistantAvatar.vue'
import { t } from '../text'

const EMOJI = ['🤖', '✍️', '🔎', '📊', '💡', '🧑‍💻', '⚖️', '🎓', '🌍', '🎨']
/** In pixels. As a JPEG, this stays far below what the server takes. */
const SIDE = 128

defineProps<{ name: string }>()
const avatar = defineModel<string>({ required: true })

const group = useId()
const picker = useTemplateRef('picker')
const own = ref(avatar.value)
const isUnreadable = ref(false)
const choices = computed(() => [...new Set(['', ...EMOJI, own.value, avatar.value])])

const labelOf = (choice: string) => (choice.startsWith('data:') ? t('avatar.picture') : choice || t('avatar.initial'))

/** Cuts the middle square out of a picture. */
async function shrink(file: File): Promise<string> {
  const picture = await createImageBitmap(file)
  const side = Math.min(picture.width, picture.height)
  const canvas = Object.assign(document.createElement('canvas'), { width: SIDE, height: SIDE })
  const pen = canvas.getContext('2d') as CanvasRenderingContext2D
  Object.assign(pen, { fillStyle: 'white', imageSmoothingQuality: 'high' }).fillRect(0, 0, SIDE, SIDE)
  pen.drawImage(picture, (picture.width - side) / 2, (picture.height - side) / 2, side, side, 0, 0, SIDE, SIDE)
  return canvas.toDataURL('image/jpeg', 0.75)
}

async function upload(event: Event) {
  const input = event.target as HTMLInputElement
  const file = input.files?.[0]
  const picture = file && (await shrink(file).catch(() => undefined))
  input.value = ''
  isUnreadable.value = !!file && !picture
  if (picture) avatar.value = own.value = picture
}
</script>

<template>
  <fieldset>
    <legend class="mb-1.5 text-sm font-medium">{{ t('avatar.label') }}</legend>
    <div class="flex flex-wrap items-center gap-1.5">
      <label
        v-for="choice in choices"
        :key="choice"
        class="relative flex rounded-full outline-offset-1 outline-accent has-checked:outline-2 has-focus-visible:outline-4"
      >
        <input
          v-model="avatar"
          type="radio"
          :name="group"
          :value="choice"
          :aria-label="labelOf(choice)"
          class="absolute inset-0 size-full cursor-pointer opacity-0"
        />
        <AssistantAvatar :assistant="{ name: name || 'A', avatar: choice }" />
      </label>
      <UiIconButton :icon="ImagePlus" :label="t('avatar.upload')" @click="picker?.click()" />
      <input ref="picker" type="file" accept="image/*" hidden @change="upload" />
    </div>
    <p v-if="isUnreadable" role="alert" class="mt-1.5 text-xs text-danger">{{ t('avatar.unreadable') }}</p>
  </fieldset>
</template>
