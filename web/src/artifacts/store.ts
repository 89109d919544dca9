import { defineStore } from 'pinia'
import { computed, ref, shallowRef, watch } from 'vue'
import { api, unwrap } from '@/api/client'
import type { Artifact } from '@/api/types'
import { onEvent } from '@/events'

/** What the panel shows. With no version, it follows the newest. */
interface Shown {
  id: string
  version?: number
}

/** The artifacts of the open conversation, and which of them the panel shows. A tab remembers that for each conversation. */
export const useArtifacts = defineStore('artifacts', () => {
  const wide = matchMedia('(min-width: 64rem)')
  const isSheet = ref(!wide.matches)
  wide.addEventListener('change', () => (isSheet.value = !wide.matches))

  let conversationId: string | undefined
  const items = shallowRef<Artifact[]>([])
  const shown = shallowRef<Shown>()
  const isFull = ref(false)
  const isEditing = ref(false)
  /** Set when the user opened the panel: the focus then goes there, and returns here. */
  const opener = shallowRef<Element | null>()

  const current = computed(() => items.value.find((item) => item.id === shown.value?.id))
  const covers = computed(() => !!current.value && (isFull.value || isSheet.value))
  const storageKey = () => `planchat.artifact.${conversationId}`

  watch(shown, (now) => sessionStorage.setItem(storageKey(), now?.id ?? ''), { flush: 'sync' })

  function merge(artifact: Artifact) {
    const known = items.value.find((item) => item.id === artifact.id)
    if (artifact.conversation_id !== conversationId || (known && known.version >= artifact.version)) return
    items.value = [artifact, ...items.value.filter((item) => item !== known)]
  }

  /** If it fails, a call shows as a plain line until the next resync. */
  async function load() {
    if (!conversationId) return
    const path = { id: conversationId }
    const list = await unwrap(api.GET('/conversations/{id}/artifacts', { params: { path } })).catch(() => undefined)
    list?.items.toReversed().forEach(merge)
  }

  function follow(id?: string) {
    conversationId = id
    items.value = []
    opener.value = undefined
    isFull.value = false
    const remembered = sessionStorage.getItem(storageKey())
    shown.value = remembered ? { id: remembered } : undefined
    void load()
  }

  function open(id: string, version?: number) {
    opener.value = document.activeElement
    shown.value = { id, version }
  }

  function close() {
    shown.value = undefined
    isFull.value = false
  }

  onEvent('resync', () => void load())
  onEvent('artifact.updated', ({ artifact }) => {
    merge(artifact)
    const byAssistant = artifact.conversation_id === conversationId && artifact.history.at(-1)?.call_id
    // A sheet hides the answer, so it opens by itself only for something new.
    if (byAssistant && !isEditing.value && (!isSheet.value || artifact.version === 1)) shown.value = { id: artifact.id }
  })

  return { items, shown, current, isSheet, isFull, isEditing, opener, covers, follow, merge, open, close }
})
