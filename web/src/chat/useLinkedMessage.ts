import { nextTick, ref, watch, type Ref } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import type { Message } from '@/api/types'
import { loadMarkdown } from '@/markdown/load'
import { toastError } from '@/ui/toast'
import type { Thread } from './thread'
import type { Stretch } from './useStretch'

/** Brings the message of `?message=` into view, and returns its id until the branch changes at its end. */
export function useLinkedMessage(
  thread: Thread,
  viewport: Readonly<Ref<HTMLElement | null>>,
  stretch: Stretch<Message>,
  isFollowing: Ref<boolean>,
) {
  const route = useRoute()
  const router = useRouter()
  const linkedId = ref<string>()
  const { standIn } = stretch

  async function mark(id: string) {
    isFollowing.value = false
    linkedId.value = id
    await new Promise(requestAnimationFrame)
    const article = viewport.value?.querySelector<HTMLElement>('article[aria-current]')
    article?.scrollIntoView({ block: 'start' })
    article?.focus({ preventScroll: true })
  }

  async function showLoaded(id: string) {
    // Answers change their height when their Markdown is drawn.
    await loadMarkdown()
    standIn.value = undefined
    stretch.around(id)
    await mark(id)
  }

  /** Shows the message at once, and then loads what lies between it and the end. The reader may move on meanwhile. */
  async function showDistant(id: string) {
    let drawn: Message[] = (standIn.value = [])
    stretch.holdStart()
    try {
      // If there is no such message, `reach` says so.
      const [glimpse] = await Promise.all([thread.glimpse(id).catch(() => []), loadMarkdown()])
      if (standIn.value !== drawn) return
      standIn.value = drawn = glimpse
      if (glimpse.length) await mark(id)
      await thread.reach(id)
      await nextTick()
      if (standIn.value !== drawn || !thread.has(id)) return
      if (glimpse.length) stretch.around(id)
      else await showLoaded(id)
    } finally {
      if (standIn.value === drawn) standIn.value = undefined
    }
  }

  const wanted = () => route.params.id === thread.id && thread.phase.value === 'ready' && route.query.message
  watch(
    wanted,
    async (id) => {
      if (typeof id !== 'string') return
      await (thread.has(id) ? showLoaded(id) : showDistant(id)).catch(toastError)
      // The link is used up, so that a reload does not switch back from a branch that was chosen since.
      if (wanted() === id) await router.replace({ query: { ...route.query, message: undefined } })
    },
    { immediate: true },
  )
  watch(
    () => thread.messages.value.at(-1)?.id,
    () => standIn.value ?? (linkedId.value = undefined),
  )
  return linkedId
}
