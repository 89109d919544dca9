import { computed, ref, shallowRef } from 'vue'
import { isPicture, loadLimits, prepare } from './prepare'
import { fileProblem } from './problems'
import { t } from './text'
import { discardFile, useUploads, type StoredFile, type Upload } from './upload'

export type Tray = ReturnType<typeof createTray>

/** The files of a message that is being written. */
export function createTray() {
  const list = useUploads({ prepare })
  const { uploads } = list
  /** Why the files that were last chosen are not all here. */
  const refusals = ref<string[]>([])
  const lastPaste = shallowRef<File>()
  const files = computed(() => uploads.flatMap((upload) => upload.file ?? []))

  async function add(chosen: File[]) {
    refusals.value = []
    const limits = await loadLimits().catch((error: unknown) => void refusals.value.push(fileProblem(error)))
    if (!limits) return
    const over = { tooMany: [] as string[], tooManyImages: [] as string[] }
    for (const file of chosen) {
      const images = uploads.filter((upload) => isPicture(upload.source)).length
      if (uploads.length >= limits.per_message) over.tooMany.push(file.name)
      else if (isPicture(file) && images >= limits.images_per_message) over.tooManyImages.push(file.name)
      else list.add([file])
    }
    for (const [rule, limit] of [
      ['tooMany', limits.per_message],
      ['tooManyImages', limits.images_per_message],
    ] as const) {
      if (over[rule].length) refusals.value.push(t(rule, { limit, names: over[rule].join(', ') }))
    }
  }

  return {
    uploads,
    files,
    refusals,
    add,
    retry: list.retry,
    restore: list.restore,
    /** The upload that was made of a long paste. */
    pasted: computed(() => uploads.find((upload) => upload.source === lastPaste.value)),

    /** Attaches a text as a file, and says whether there was room for it. */
    async paste(text: string): Promise<boolean> {
      const file = (lastPaste.value = new File([text], t('pastedName'), { type: 'text/plain' }))
      await add([file])
      refusals.value = []
      return uploads.some((upload) => upload.source === file)
    },

    remove(upload: Upload) {
      list.remove(upload)
      refusals.value = []
      if (upload.file) discardFile(upload.file.id)
    },

    /** Empties the tray, for its files to be sent. */
    take(): StoredFile[] {
      refusals.value = []
      return uploads.splice(0).flatMap((upload) => upload.file ?? [])
    },
  }
}
