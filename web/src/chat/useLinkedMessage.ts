import { nextTick, ref, watch, type Ref } from 'vue'
import { useRoute, useRouter } from 'vue-router'
import { loadMarkdown } from '@/markdown/load'
import { toastError } from '@/ui/toast'
import type { Thread } from './thread'
import type { Stretch } from './useStretch'

/** Brings the message of `?message=` into view, and returns its id until the branch changes at its end. */
export function useLinkedMessage(
  thread: Thread,
  viewport: Readonly<Ref<HTMLElement | null>>,
  stretch: Stretch,
  isFollowing: Ref<boolean>,
) {
  const route = useRoute()
  const router = useRouter()
  const linkedId = ref<string>()

  async function show(id: string) {
    stretch.holdStart()
    // Answers change their height when their Markdown is drawn.
    await Promise.all([thread.reach(id), loadMarkdown()])
    await nextTick()
    isFollowing.value = false
    stretch.around(id)
    linkedId.value = id
    await new Promise(requestAnimationFrame)
    const article = viewport.value?.querySelector<HTMLElement>('article[aria-current]')
    article?.scrollIntoView({ block: 'start' })
    article?.focus({ preventScroll: true })
  }

  const wanted = () => route.params.id === thread.id && thread.phase.value === 'ready' && route.query.message
  watch(
    wanted,
    async (id) => {
      if (typeof id !== 'string') return
      await show(id).catch(toastError)
      // The link is used up, so that a reload does not switch back from a branch that was chosen since.
      if (wanted() === id) await router.replace({ query: { ...route.query, message: undefined } })
    },
    { immediate: true },
  )
  watch(
    () => thread.messages.value.at(-1)?.id,
    () => (linkedId.value = undefined),
  )
  return linkedId
}
