import { computed, nextTick, onBeforeUnmount, onMounted, ref, type ShallowRef } from 'vue'

/** This close to the end counts as being there. */
const NEAR_END_PX = 32

type ElementRef = Readonly<ShallowRef<HTMLElement | null>>

/**
 * Keeps the end of growing content in view, until the reader scrolls up and again once they are back.
 * While `isCut`, the content stops short of the real end, so there is nothing to follow.
 */
export function useFollow(viewport: ElementRef, content: ElementRef, isCut: () => boolean) {
  const isFollowing = ref(true)
  const isNearEnd = ref(true)
  let lastTop = 0

  function onScroll(): void {
    if (!viewport.value) return
    const { scrollTop, scrollHeight, clientHeight } = viewport.value
    const distance = scrollHeight - clientHeight - scrollTop
    isNearEnd.value = distance < NEAR_END_PX && !isCut()
    // Content that shrinks also lowers scrollTop, but leaves no distance.
    if (scrollTop < lastTop && distance > 2) isFollowing.value = false
    else if (scrollTop > lastTop && isNearEnd.value) isFollowing.value = true
    lastTop = scrollTop
  }

  function onResize(): void {
    if (!viewport.value) return
    if (viewport.value.scrollHeight <= viewport.value.clientHeight && !isCut()) isFollowing.value = true
    if (isFollowing.value) {
      viewport.value.scrollTop = viewport.value.scrollHeight
      lastTop = viewport.value.scrollTop
    }
    onScroll()
  }

  function follow(): void {
    isFollowing.value = true
    onResize()
  }

  /** Holds `anchor` where it is on screen across the update that is about to be drawn. */
  async function holdInPlace(anchor: Element): Promise<void> {
    const before = anchor.getBoundingClientRect().top
    await nextTick()
    if (!viewport.value || !anchor.isConnected || isFollowing.value) return
    viewport.value.scrollTop += anchor.getBoundingClientRect().top - before
    lastTop = viewport.value.scrollTop
  }

  const observer = new ResizeObserver(onResize)
  onMounted(() => {
    for (const element of [viewport.value, content.value]) if (element) observer.observe(element)
  })
  onBeforeUnmount(() => observer.disconnect())

  return { isFollowing, isAway: computed(() => !isFollowing.value && !isNearEnd.value), onScroll, follow, holdInPlace }
}
