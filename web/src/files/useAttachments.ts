import { computed, ref, shallowReactive, watch } from 'vue'
import type { Tray } from './tray'
import type { StoredFile } from './upload'

/** By user and draft. They outlast the page, so uploads go on while the user looks at something else. */
const trays = shallowReactive(new Map<string, Tray>())

export type Attachments = ReturnType<typeof useAttachments>

/** The files of the current draft. Those that have arrived survive a reload. The code for them loads with the first one. */
export function useAttachments(draftKey: () => string, userId: string) {
  const keyOf = (draft: string) => `planchat.files.${userId}.${draft}`
  const tray = computed(() => trays.get(keyOf(draftKey())))

  async function open(draft = draftKey()): Promise<Tray> {
    const { createTray } = await import('./tray')
    const key = keyOf(draft)
    let opened = trays.get(key)
    if (opened) return opened
    trays.set(key, (opened = createTray()))
    opened.restore(JSON.parse(sessionStorage.getItem(key) ?? '[]') as StoredFile[])
    watch(opened.files, save)
    return opened
  }

  /** Counts what has been chosen, and still waits for the tray's code or the limits. */
  const arriving = ref(0)

  function receive<Result>(add: (tray: Tray) => Result | Promise<Result>): Promise<Result> {
    arriving.value++
    return open()
      .then(add)
      .finally(() => arriving.value--)
  }

  watch(draftKey, (draft) => sessionStorage.getItem(keyOf(draft)) && receive(() => undefined), { immediate: true })

  return {
    tray,
    receive,
    count: computed(() => tray.value?.uploads.length ?? 0),
    /** Whether a file is still on its way, or has failed. A message sent now would lack it. */
    isIncomplete: computed(() => arriving.value > 0 || !!tray.value?.uploads.some((upload) => !upload.file)),

    /** Empties the tray into `send`. If that fails, the files come back. */
    async submit(send: (files: StoredFile[]) => Promise<void>): Promise<void> {
      const from = tray.value
      const files = from?.take() ?? []
      await send(files).catch((error: unknown) => {
        from?.restore(files)
        throw error
      })
    },

    /** Hands a draft's files on to another. */
    move(from: string, to: string) {
      const moved = trays.get(keyOf(from))
      if (!moved) return
      trays.delete(keyOf(from))
      sessionStorage.removeItem(keyOf(from))
      trays.set(keyOf(to), moved)
      save()
    },
  }
}

function save() {
  for (const [key, { files }] of trays) {
    try {
      if (files.value.length) sessionStorage.setItem(key, JSON.stringify(files.value))
      else sessionStorage.removeItem(key)
    } catch {
      // With the storage full, the files still last as long as the page.
    }
  }
}
